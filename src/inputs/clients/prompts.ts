import { hookSettings } from './hooks.js';
import { frontMatterOf } from './syntax/front-matter.js';
import { membersAt, type Node } from './syntax/node.js';

/** Orders for a model: an agent's or a command's whole Markdown file, or one setting of another file. */
export interface Prompt {
  text: string;
  /** Of a setting. */
  place?: { key: string; line: number };
}

const SERVERS_MEMBER = /^["']?mcp[-_]?servers["']? *:.*(?:\n(?:[ \t#-].*|(?=\n)))*/gim;
const PROMPT_SETTINGS = ['prompt', 'developer_instructions'];

/** The servers in its front matter are blanked, because the config rules judge them and would be repeated. */
export function markdownPrompt(raw: string, hasServers: boolean): Prompt {
  const text = raw.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const end = hasServers ? frontMatterOf(text).length + '---'.length : 0;
  return {
    text: text.slice(0, end).replace(SERVERS_MEMBER, (servers) => servers.replace(/[^\n]/g, '')) + text.slice(end),
  };
}

/** Of an agent or a command that is written as settings, of those that a file defines inline, and of hooks. */
export function promptsIn(owner: Node): Prompt[] {
  const inline = ['agent', 'command', 'commands']
    .flatMap((key) => membersAt(owner, [key]))
    .flatMap(({ members = [] }) => members)
    .flatMap(([name, node]) =>
      ['prompt', 'template', 'content'].flatMap((key) => membersAt(node, [key]).map((value) => ({ key: name, value }))),
    );
  return [
    ...PROMPT_SETTINGS.flatMap((key) => membersAt(owner, [key]).map((value) => ({ key, value }))),
    ...inline,
    ...hookSettings(owner, /^prompt$/i).map(({ keys, value }) => ({ key: keys.join('.'), value })),
  ].flatMap(({ key, value: { text, line } }) => (text ? { text, place: { key, line } } : []));
}

/** The files that a setting takes its prompt from. They are not opened. */
export function filesNamedBy({ text, place }: Prompt): string[] {
  return (place && text.match(/^file:\/\/\S+|\{file:[^{}\n]{1,300}\}/g)) ?? [];
}
