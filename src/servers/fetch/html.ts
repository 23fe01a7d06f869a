import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { type DomDocument, type DomNode, oneLine, selectAll } from './dom.js';
import { toMarkdown } from './markdown.js';
import { placeStreamedSegments } from './streamed.js';

const NOT_TEXT = 'script, style, svg, iframe, object';
const HIDDEN = 'template, dialog:not([open]), [hidden]:not([hidden=until-found])';
const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const DOCTYPE_NODE = 10;
const WRAPPERS = new Set(['HTML', 'HEAD', 'BODY']);
const IN_HEAD = new Set(['TITLE', 'META', 'BASE', 'LINK']);
// Readability's time grows much faster than the page. Above this, the page is converted whole.
const MOST_ELEMENTS_TO_SCORE = 20_000;
// An "article" with less of the page's text than this is one item of a list, or a teaser.
const LEAST_ARTICLE_SHARE = 0.2;

function documentOf(html: string): DomDocument {
  return (parseHTML(html) as unknown as { document: DomDocument }).document;
}

/** HTML may leave out its html, head and body tags, or have content after them. linkedom does not supply them. */
function parsePage(html: string): DomDocument {
  const page = documentOf('<html><head></head><body></body></html>');
  const { head, body } = page;
  const adopt = (parent: DomNode): void => {
    for (const node of [...parent.childNodes]) {
      if (WRAPPERS.has(node.nodeName)) adopt(node);
      else if (node.nodeType !== DOCTYPE_NODE) (IN_HEAD.has(node.nodeName) ? head : body).appendChild(node);
    }
  };
  adopt(documentOf(html));
  placeStreamedSegments(page);
  for (const node of selectAll(page, NOT_TEXT)) node.remove();
  return page;
}

/** Gives a note for the model when that was most of the text, which the page's scripts may have been meant to show. */
function removeHidden(page: DomDocument): string {
  const lengthBefore = oneLine(page.body.textContent).length;
  for (const node of selectAll(page, HIDDEN)) node.remove();
  for (const node of selectAll(page, '[style]')) if (HIDING_STYLE.test(node.getAttribute('style') ?? '')) node.remove();
  const hiddenShare = 1 - oneLine(page.body.textContent).length / lengthBefore;
  if (!(hiddenShare > 0.5)) return '';
  return `<error>Most of this page's text (${Math.floor(hiddenShare * 100)}%) is marked as hidden, and was left out. To read it, call fetch again with raw set to true.</error>\n\n`;
}

/** The main content as HTML, without menus and footers where they can be told apart. */
function mainContent(page: DomDocument): { title: string; html: string } {
  const title = oneLine(page.querySelector('title')?.textContent);
  const html = page.body.innerHTML;
  if (page.querySelectorAll('*').length > MOST_ELEMENTS_TO_SCORE) return { title, html };
  const wholeLength = oneLine(page.body.textContent).length;
  const article = new Readability(page, { keepClasses: true }).parse();
  if (!article?.content || oneLine(article.textContent).length < wholeLength * LEAST_ARTICLE_SHARE) {
    return { title, html };
  }
  return { title: oneLine(article.title) || title, html: article.content };
}

function convert(page: DomDocument, url: string): string {
  const base = page.querySelector('base[href]')?.getAttribute('href') ?? '';
  const { title, html } = mainContent(page);
  const markdown = toMarkdown(html, URL.canParse(base, url) ? new URL(base, url).href : url);
  if (!title) return markdown;
  // Readability removes the heading that repeats the title, but only on some pages.
  const [firstLine = ''] = markdown.split('\n', 1);
  return firstLine.replace(/^#+ /, '') === title ? markdown : `# ${title}\n\n${markdown}`.trimEnd();
}

export function htmlToMarkdown(source: string, url: string): string {
  const page = parsePage(source);
  return removeHidden(page) + convert(page, url);
}
