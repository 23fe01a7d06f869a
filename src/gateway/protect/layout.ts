// Where the members of an object stand in a JSON, TOML or YAML text.
import { createRequire } from 'node:module';
import { parseTree } from 'jsonc-parser';
import type * as Toml from 'toml-eslint-parser';
import type * as Yaml from 'yaml';
import type { Segment } from '../../base/pointer.js';

export interface Range {
  start: number;
  end: number;
}

export interface Member extends Range {
  key: string;
  /** What TOML writes before the key, as in `notes.command`. */
  keyPrefix?: string;
  value?: Range;
  /** When the value is written out as a list. */
  list?: { items: Range[]; hasCommas: boolean };
}

export interface Mapping {
  members: Member[];
  hasCommas: boolean;
}

export interface Layout {
  syntax: 'json' | 'toml' | 'yaml';
  text: string;
  mappingAt(keys: readonly Segment[]): Mapping | undefined;
}

const load = createRequire(import.meta.url);

function jsonMappings(text: string): Layout['mappingAt'] {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const rangeOf = ({ offset, length }: { offset: number; length: number }): Range => ({
    start: offset,
    end: offset + length,
  });
  return (keys) => {
    // As in the clients, the last of two equal keys counts.
    const node = keys.reduce(
      (owner, key) =>
        typeof key === 'number'
          ? owner?.children?.[key]
          : owner?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1],
      root,
    );
    if (node?.type !== 'object') return undefined;
    const members = (node.children ?? []).map((property): Member => {
      const [key, value] = property.children ?? [];
      const list =
        value?.type === 'array' ? { items: (value.children ?? []).map(rangeOf), hasCommas: true } : undefined;
      return { ...rangeOf(property), key: key?.value, value: value && rangeOf(value), list };
    });
    return { members, hasCommas: true };
  };
}

function yamlMappings(text: string): Layout['mappingAt'] {
  const yaml: typeof Yaml = load('yaml');
  const document = yaml.parseDocument(text, { uniqueKeys: false });
  /** The range of a block runs on over the line break and the comments after it. */
  function rangeOf(node: unknown): Range {
    const [start = 0, end = 0] = (yaml.isNode(node) && node.range) || [];
    const last = yaml.isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
    if (last) return { start, end: rangeOf(yaml.isPair(last) ? (last.value ?? last.key) : last).end };
    return { start, end: start + text.slice(start, end).trimEnd().length };
  }
  return (keys) => {
    const node = document.getIn(keys, true);
    if (!yaml.isMap(node)) return undefined;
    const members = node.items.map(({ key, value }): Member => {
      const written = rangeOf(value ?? key);
      return {
        key: String(key),
        start: rangeOf(key).start,
        end: written.end,
        value: yaml.isScalar(value) && value.value !== null ? written : undefined,
        list: yaml.isSeq(value) ? { items: value.items.map(rangeOf), hasCommas: Boolean(value.flow) } : undefined,
      };
    });
    return { members, hasCommas: Boolean(node.flow) };
  };
}

function tomlMappings(text: string): Layout['mappingAt'] {
  const toml: typeof Toml = load('toml-eslint-parser');
  type Part = Toml.AST.TOMLKeyValue | Toml.AST.TOMLTable;
  const top = toml.parseTOML(text, { tomlVersion: 'latest' }).body[0].body;
  const rangeOf = ({ range: [start, end] }: Toml.AST.TOMLNode): Range => ({ start, end });

  /** A table's members may be spread over headers, dotted keys and inline tables. */
  function collect(parts: Part[], keys: readonly Segment[], mapping: Mapping): Mapping {
    for (const part of parts) {
      const own = part.type === 'TOMLTable' ? part.resolvedKey : toml.getStaticTOMLValue(part.key);
      if (own.some((key, index) => index < keys.length && key !== keys[index])) continue;
      const value = part.type === 'TOMLKeyValue' ? part.value : undefined;
      if (own.length <= keys.length) {
        if (value?.type === 'TOMLInlineTable') mapping.hasCommas = true;
        const holder = value ?? part;
        if ('body' in holder) collect(holder.body, keys.slice(own.length), mapping);
        continue;
      }
      const isWhole = value && own.length === keys.length + 1;
      mapping.members.push({
        ...rangeOf(part),
        key: String(own[keys.length]),
        keyPrefix: text.slice(part.range[0], part.key.keys[keys.length]?.range[0]),
        value: isWhole ? rangeOf(value) : undefined,
        list:
          isWhole && value.type === 'TOMLArray' ? { items: value.elements.map(rangeOf), hasCommas: true } : undefined,
      });
    }
    return mapping;
  }
  return (keys) => {
    const mapping = collect(top, keys, { members: [], hasCommas: false });
    return mapping.members.length > 0 ? mapping : undefined;
  };
}

/** For a text that is known to parse. */
export function layoutOf(file: string, text: string): Layout {
  if (/\.toml$/i.test(file)) return { syntax: 'toml', text, mappingAt: tomlMappings(text) };
  if (/\.ya?ml$/i.test(file)) return { syntax: 'yaml', text, mappingAt: yamlMappings(text) };
  return { syntax: 'json', text, mappingAt: jsonMappings(text) };
}

/** From an entry's first member to its last. */
export function regionOf(layout: Layout, keys: readonly Segment[]): Range {
  const members = layout.mappingAt(keys)?.members ?? [];
  return { start: members[0]?.start ?? 0, end: members.at(-1)?.end ?? 0 };
}
