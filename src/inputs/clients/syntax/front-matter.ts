import type { Node } from './node.js';
import { parseYaml } from './yaml.js';

const FRONT_MATTER = /^\s*---[^\S\n]*\n[\s\S]*?(?=\n---[^\S\n]*(?:\n|$)|$)/;

/** The YAML at the start of a Markdown file, with the file's own line numbers. "" when there is none. */
export function frontMatterOf(text: string): string {
  return FRONT_MATTER.exec(text.replace(/\r\n?/g, '\n'))?.[0].replace('---', '') ?? '';
}

/** Clients forgive a description that is not valid YAML, so a member that is not `wanted` may not fail the others. */
export function parseFrontMatter(yaml: string, wanted: RegExp): Node {
  try {
    return parseYaml(yaml);
  } catch {
    const members = yaml.split(/^(?=["']?[\w-]+["']? *:)/m);
    const blank = (text: string): string => text.replace(/[^\n]/g, '');
    return parseYaml(members.map((text) => (wanted.test(text.split(':', 1)[0] ?? '') ? text : blank(text))).join(''));
  }
}
