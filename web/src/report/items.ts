import { groupBy } from '../../../src/base/group.js';
import { isObject } from '../../../src/base/object.js';
import { LISTS, nameOf } from '../../../src/model/catalog.js';
import type { Capability, ServerReport } from '../../../src/model/report.js';
import { type Entry, itemKey, type View } from './entries.js';

const NOUNS = { tools: 'tool', prompts: 'prompt', resources: 'resource', resourceTemplates: 'template' } as const;

export const CAPABILITIES: Record<Capability, string> = {
  executes: 'runs code',
  writes: 'writes',
  deletes: 'deletes',
  files: 'files',
  network: 'network',
  credentials: 'credentials',
  'private-data': 'private data',
  'untrusted-content': 'untrusted content',
  'sends-out': 'sends out',
};

/** A tool, prompt, resource or template, or all that a server says beside them. */
export interface Item {
  key: string;
  noun: (typeof NOUNS)[keyof typeof NOUNS] | 'server';
  name: string;
  server: ServerReport;
  serverLabel: string;
  pointer: string;
  value: unknown;
  capabilities: Capability[];
  entries: Entry[];
}

export function itemsOf({ report, entries, labels }: View): Item[] {
  const placed = entries.filter(({ finding }) => finding.pointer);
  const entriesAt = groupBy(placed, ({ serverKey, finding }) => itemKey(serverKey, finding.pointer));
  return report.servers.flatMap((server, position) => {
    function item(noun: Item['noun'], name: string, pointer: string, value: unknown): Item {
      const key = itemKey(String(position), pointer);
      const capabilities = server.capabilities?.[pointer] ?? [];
      return {
        key,
        noun,
        name,
        server,
        serverLabel: labels[position] ?? '',
        pointer,
        value,
        capabilities,
        entries: entriesAt.get(key) ?? [],
      };
    }
    const listed = LISTS.flatMap((list) => {
      const values = server.catalog[list];
      return Array.isArray(values)
        ? values.map((value, at) => item(NOUNS[list], nameOf(value, at), `/${list}/${at}`, value))
        : [];
    });
    const rest = Object.entries(server.catalog).filter(
      ([key, value]) => !(Object.hasOwn(NOUNS, key) && Array.isArray(value)),
    );
    return rest.length > 0 ? [...listed, item('server', 'About the server', '', Object.fromEntries(rest))] : listed;
  });
}

export function textOf(value: unknown, member: string): string | undefined {
  const text = isObject(value) ? value[member] : undefined;
  return typeof text === 'string' ? text : undefined;
}

export const CHAIN = ['untrusted-content', 'private-data', 'sends-out'] as const;

/** The servers of one client share a model. Any other stands alone. */
export function setupsOf({ report }: View): ServerReport[][] {
  return [...groupBy(report.servers, (server) => server.client ?? server).values()];
}

export function hasWholeChain(servers: ServerReport[]): boolean {
  const present = new Set(servers.flatMap(({ capabilities = {} }) => Object.values(capabilities).flat()));
  return CHAIN.every((part) => present.has(part));
}
