import { escapeUTF8 as escapeMarkup } from 'entities/escape';
import { clip, reveal, revealPieces } from '../../base/reveal.js';

/** Markup of our own. Anything else that goes into a template is escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** Enough blank space pushes what follows out of sight, or over many printed pages. */
const LONG_BLANK = /([ \t\r\n]{60,}|(?:[ \t\r]{0,60}\n){5,})/;

function toMarkup(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(toMarkup).join('');
  return content === false || content === null || content === undefined ? '' : escapeMarkup(reveal(String(content)));
}

export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.reduce((markup, next, index) => markup + toMarkup(values[index - 1]) + next));
}

/** A name, set apart so that right-to-left letters cannot reorder the words around it. */
export function named(text: string): Html {
  return html`<bdi>${clip(text, 300)}</bdi>`;
}

/** Running text with its line breaks kept, and whatever was invisible in it shown. */
export function revealed(text: string): Content {
  return text.split(LONG_BLANK).map((part, index) => {
    if (index % 2 === 1) return html`<span class="unseen">${part.length} blank characters</span>`;
    return revealPieces(part).map((piece) =>
      piece.hidden
        ? html`<span class="unseen">${abridgeEscapes(piece.text)}</span>`
        : new Html(escapeMarkup(piece.text)),
    );
  });
}

function abridgeEscapes(escapes: string): string {
  const each = escapes.split('\\').slice(1);
  return each.length > 16
    ? `\\${each.slice(0, 6).join('\\')} and ${each.length - 6} more invisible characters`
    : escapes;
}

export function table(className: string, headings: Content[], rows: Content[][]): Html {
  const head = headings.map((heading) => html`<th scope="col">${heading}</th>`);
  const body = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`);
  return html`<table class="${className}"><thead><tr>${head}</tr></thead><tbody>\n${body}</tbody></table>`;
}

export function badge(tone: string, text: string = tone): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}
