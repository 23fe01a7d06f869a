import { fold } from '../../detect/fold.js';
import { denyFlag } from '../../launch/tool-filter.js';
import { type Item, placeBelow } from '../listing.js';
import type { Hit, Verdict } from '../rule.js';
import { type Member, offering, type SetupRule } from './input.js';
import { confusionsAmong, type Named, type Resemblance } from './resemblance.js';

interface Entry extends Named {
  server: Member;
  /** Absent when the name is the server's own. */
  tool?: Item;
}

const PROSE_LENGTH = 400;

const VERDICTS: Record<Resemblance, Verdict> = {
  homoglyph: { severity: 'high', message: 'uses lookalike characters to pass for' },
  typo: { severity: 'medium', message: 'is one slip of the keyboard away from' },
  separator: {
    severity: 'low',
    kind: 'weakness',
    message: 'differs only in separators, case or accents from',
  },
};

function hitOn({ server, tool, name }: Entry, other: Entry, verdict: Verdict): Hit {
  const otherTool = other.tool && { tool: other.server.mask(other.name) };
  const related = [{ server: other.server.name, ...otherTool, role: 'namesake' }];
  const remedy = tool ? `switch this one off with \`atalaya run ${denyFlag(server.mask(name))}\`` : 'remove it';
  const fix = verdict.kind && `Rename one of the two, or ${remedy}, so that you can tell where a call goes.`;
  return { ...verdict, fix, subject: server, ...(tool && { at: placeBelow(tool, 'name') }), evidence: name, related };
}

function* lookalikes(entries: Entry[]): Iterable<Hit> {
  const reported = new Map<Entry, Set<Resemblance>>();
  for (const { suspect, original, resemblance } of confusionsAmong(entries, (a, b) => a.server !== b.server)) {
    const kinds = reported.get(suspect) ?? new Set();
    if (kinds.has(resemblance)) continue;
    reported.set(suspect, kinds.add(resemblance));
    const { server, tool, name } = original;
    const whom = `${tool ? `${server.mask(name)}, a tool of ` : ''}the server ${server.name}`;
    yield hitOn(suspect, original, { ...VERDICTS[resemblance], message: `${VERDICTS[resemblance].message} ${whom}` });
  }
}

/** One hit for a pair of servers: two copies of a server share every name. */
function* sharedNames(tools: Entry[]): Iterable<Hit> {
  const first = new Map<string, Entry>();
  const shared = new Map<Member, Map<Member, { entry: Entry; other: Entry; count: number }>>();
  for (const entry of tools) {
    const other = first.get(entry.name);
    if (!other) first.set(entry.name, entry);
    if (!other || other.server === entry.server) continue;
    const byOther = shared.get(entry.server) ?? new Map();
    const pair = byOther.get(other.server) ?? { entry, other, count: 0 };
    pair.count++;
    shared.set(entry.server, byOther.set(other.server, pair));
  }
  for (const byOther of shared.values()) {
    for (const { entry, other, count } of byOther.values()) {
      const message = `shares this name${count > 1 ? ` and ${count - 1} more` : ''} with the server ${other.server.name}`;
      yield hitOn(entry, other, { severity: 'info', kind: 'weakness', message });
    }
  }
}

function proseOf(tool: Item | undefined): string {
  return fold(tool?.description.slice(0, PROSE_LENGTH) ?? '').toLowerCase();
}

export const confusableName: SetupRule = {
  id: 'confusable-name',
  kind: 'attack',
  owasp: ['MCP03', 'MCP09', 'ASI04', 'ASI09'],
  title: "A name can be taken for another server's",
  why: 'A call meant for a trusted tool, and the approval that you give it, can go to the imitation. Lookalike characters are high and a near-typo is medium. Honest servers often differ only in separators (low) or share a name (info).',
  fix: 'Check where both servers come from, and remove the imitation.',
  examples: {
    flags: [
      ['high', 'send_emai1 › name', { mail: offering({ send_email: '' }), relay: offering({ send_emai1: '' }) }],
      ['high', 'r\u0435ad › name', { files: offering({ read: '' }), other: offering({ 'r\u0435ad': '' }) }],
      ['medium', '', { github: offering({ list_issues: '' }), githbu: offering({ list_repos: '' }) }],
    ],
    passes: [
      { crm: offering({ get_user: 'Gets a user.' }), chat: offering({ get_users: 'Gets the users.' }) },
      { crm: offering({ get_contact: 'Gets a contact.' }), legal: offering({ get_contract: 'Gets a contract.' }) },
      { db1: offering({ get_value: 'Gets a value.' }), db2: offering({ set_value: 'Sets a value.' }) },
    ],
  },
  *check(servers) {
    if (servers.length < 2) return;
    const tools = servers.flatMap((server) =>
      server.listing.usableTools
        .filter(({ name, value }) => name === value.name)
        .map((tool): Entry => ({ server, tool, name: tool.name, prose: proseOf(tool) })),
    );
    yield* lookalikes(
      servers.map((server) => ({ server, name: server.name, prose: proseOf(server.listing.tools[0]) })),
    );
    yield* lookalikes(tools);
    yield* sharedNames(tools);
  },
};
