import TurndownService from 'turndown';
import { type DomNode, oneLine } from './dom.js';

type Rules = Record<string, { filter: string | string[]; replacement(content: string, node: DomNode): string }>;

/** An address that the model can pass to the tool again. Scripts and inline data are left out. */
function absolute(reference: string | null, base: string): string | undefined {
  if (!reference || !URL.canParse(reference, base)) return undefined;
  const { protocol, href } = new URL(reference, base);
  return /^(?:https?|mailto):$/.test(protocol) ? href.replace(/[()]/g, '\\$&') : undefined;
}

function linkRules(base: string): Rules {
  return {
    link: {
      filter: 'a',
      replacement(content, node): string {
        const target = absolute(node.getAttribute('href'), base);
        return target && content.trim() ? `[${oneLine(content)}](${target})` : content;
      },
    },
    image: {
      filter: 'img',
      replacement(_content, node): string {
        const label = oneLine(node.getAttribute('alt') ?? '').replace(/[[\]\\]/g, '\\$&');
        const source = absolute(node.getAttribute('src'), base);
        return source ? `![${label}](${source})` : label;
      },
    },
  };
}

const CODE_RULES: Rules = {
  code: {
    filter: 'pre',
    replacement(_content, node): string {
      const code = (node.textContent ?? '').replace(/\n$/, '');
      const classes = `${node.querySelector('code')?.getAttribute('class')} ${node.getAttribute('class')}`;
      const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? '';
      const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
      const fence = '`'.repeat(longestRun + 1);
      return `\n\n${fence}${language}\n${code}\n${fence}\n\n`;
    },
  },
};

function tableRules(): Rules {
  const forLayout = new Map<DomNode, boolean>();
  const hasHeader = new Set<DomNode>();
  /** The table of data that a node is part of. A table that lays out a page is left as running text. */
  const dataTableOf = (node: DomNode): DomNode | undefined => {
    let table: DomNode | null = node;
    while (table && table.nodeName !== 'TABLE') table = table.parentNode;
    if (!table) return undefined;
    if (!forLayout.has(table)) forLayout.set(table, Boolean(table.querySelector('table, pre, h1, h2, h3')));
    return forLayout.get(table) ? undefined : table;
  };
  const spanOf = (cell: DomNode): number => Math.min(Math.max(Number(cell.getAttribute('colspan')) || 1, 1), 50);
  return {
    cell: {
      filter: ['th', 'td'],
      replacement: (content, node) =>
        dataTableOf(node)
          ? ` ${oneLine(content).replaceAll('|', '\\|')}${' |'.repeat(spanOf(node))}`
          : `\n\n${content}\n\n`,
    },
    row: {
      filter: 'tr',
      replacement(content, node): string {
        const table = dataTableOf(node);
        if (!table) return content;
        if (hasHeader.has(table)) return `\n|${content}\n`;
        hasHeader.add(table);
        const columns = Array.from(node.children).reduce((sum, cell) => sum + spanOf(cell), 0);
        return `\n|${content}\n|${' --- |'.repeat(columns)}\n`;
      },
    },
    section: { filter: ['thead', 'tbody', 'tfoot'], replacement: (content) => content },
    caption: { filter: 'caption', replacement: (content) => `${content}\n\n` },
  };
}

export function toMarkdown(html: string, base: string): string {
  const service = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-', hr: '---', emDelimiter: '*' });
  for (const [name, rule] of Object.entries({ ...linkRules(base), ...CODE_RULES, ...tableRules() })) {
    service.addRule(name, rule as unknown as TurndownService.Rule);
  }
  return service.turndown(html);
}
