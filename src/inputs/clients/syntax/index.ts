import { frontMatterOf, parseFrontMatter } from './front-matter.js';
import { parseJson } from './json.js';
import type { Node } from './node.js';
import { parseToml } from './toml.js';
import { parseYaml } from './yaml.js';

/** These parsers take a hundred times the memory of their input, and real configs are a few kilobytes. */
const LARGEST_TOML_OR_YAML = 1024 * 1024;
const AGENT_SETTING = /mcp[-_]?servers|permissionMode/i;

/** Undefined for a file whose name and first character suggest none of the three languages. */
export function parseDocument(file: string, raw: string, isConfig: boolean): Node | undefined {
  const text = raw.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  if (/\.md$/i.test(file)) {
    const yaml = frontMatterOf(text);
    if (!AGENT_SETTING.test(yaml) && !/\\[xu]/i.test(yaml)) return isConfig ? { line: 1 } : undefined;
    if (yaml.length > LARGEST_TOML_OR_YAML) throw new Error('its front matter is larger than the limit of 1 MiB');
    return parseFrontMatter(yaml, AGENT_SETTING);
  }
  const parse = /\.toml$/i.test(file) ? parseToml : /\.ya?ml$/i.test(file) ? parseYaml : undefined;
  if (!parse) return isConfig || /\.jsonc?$/i.test(file) || /^\s*[{/]/.test(text) ? parseJson(text) : undefined;
  if (text.length > LARGEST_TOML_OR_YAML) throw new Error('larger than 1 MiB, the limit for a TOML or YAML config');
  return parse(text);
}
