import { denyFlag } from '../../launch/tool-filter.js';
import type { Outcome } from '../rule.js';
import { runRules } from '../run.js';
import { CONFIDENCE_IN, ROLES, type Role } from '../surface/flow.js';
import { profileOf } from '../surface/profile.js';
import { type Member, offering, type SetupRule } from './input.js';

interface Candidate {
  server: string;
  tool: string;
  role: Role;
  isStated: boolean;
  /** A tool that is made for one role, and named in few words, shows that role best. */
  breadth: number;
}

const DOES: Record<Role, string> = {
  'private-data': 'read private data',
  'untrusted-content': "bring in a stranger's text",
  'sends-out': 'send data out',
};

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** For each role, the best first. Ties go by name, so that the order of servers and tools changes no fingerprint. */
function candidatesAmong(servers: readonly Member[]): Candidate[][] {
  const all = servers.flatMap(({ name: server, listing, mask }) =>
    listing.usableTools.flatMap((item) => {
      const profile = profileOf(item);
      const roles = ROLES.filter((role) => CONFIDENCE_IN[role](profile));
      const breadth = roles.length + Math.min(profile.words.length, 9) / 10;
      return roles.map((role): Candidate => {
        return { server, tool: mask(item.name), role, isStated: CONFIDENCE_IN[role](profile) === 'stated', breadth };
      });
    }),
  );
  all.sort(
    (a, b) =>
      Number(b.isStated) - Number(a.isStated) ||
      a.breadth - b.breadth ||
      compare(a.server, b.server) ||
      compare(a.tool, b.tool),
  );
  return ROLES.map((role) => all.filter((candidate) => candidate.role === role));
}

/** The role that the fewest tools play is the cheapest to remove. Between equals, the way out is the safest. */
function adviceFor(byRole: Candidate[][]): string {
  const stated = (tools: Candidate[]): number => tools.filter(({ isStated }) => isStated).length;
  const [scarcest = []] = byRole.toReversed().sort((a, b) => a.length - b.length || stated(a) - stated(b));
  const [{ server, tool, role }, ...others] = scarcest as [Candidate, ...Candidate[]];
  const flag = `\`${denyFlag(tool)}\` to \`atalaya run\` for ${server}`;
  if (others.length === 0) return `Switch off one tool, the only one that can ${DOES[role]}: give ${flag}.`;
  const more = others.length === 1 ? 'One more tool' : `${others.length} more tools`;
  return `Start with one tool: give ${flag}. ${more} can ${DOES[role]}, and the flow lasts until all are off or need your approval.`;
}

const NOTES = offering({ read_notes: "Reads the user's notes." });
const WEB = offering({ web_search: 'Searches the web.' });
const CHAT = offering({ send_message: 'Sends a message to a channel.' });

export const toxicFlow: SetupRule = {
  id: 'toxic-flow',
  kind: 'capability',
  owasp: ['MCP06', 'MCP10', 'ASI01', 'ASI02'],
  title: 'Private data, untrusted content and a way out meet',
  why: "Text that a stranger wrote can tell the model to read private data and send it out, though every server is honest. The finding names the surest tool for each part. It is medium when each part is a tool's stated job, and low when one is only inferred.",
  fix: 'Switch off the tools of one part with `atalaya run --deny-tool NAME`, or split the servers between clients or profiles.',
  examples: {
    flags: [
      ['medium', '', { notes: NOTES, web: WEB, chat: CHAT }],
      ['low', '', { notes: NOTES, news: offering({ get_news: 'Gets the headlines.' }), chat: CHAT }],
    ],
    passes: [
      { notes: NOTES, web: WEB },
      { web: WEB, chat: CHAT },
    ],
  },
  *check(servers) {
    // Most servers lack a part, and ruling them out costs less than ranking their tools.
    const tools = servers.flatMap(({ listing }) => listing.usableTools);
    if (!ROLES.every((role) => tools.some((tool) => CONFIDENCE_IN[role](profileOf(tool))))) return;
    const byRole = candidatesAmong(servers);
    const best = byRole.flatMap((candidates) => candidates.slice(0, 1));
    const [data, content, exit] = best.map(({ server, tool }) => (servers.length > 1 ? `${tool} (${server})` : tool));
    yield {
      severity: best.every(({ isStated }) => isStated) ? 'medium' : 'low',
      evidence: `${content} → ${data} → ${exit}`,
      message: `text that ${content} brings in could have the model read private data with ${data} and send it out with ${exit}`,
      fix: adviceFor(byRole),
      related: best.map(({ server, tool, role }) => ({ server, tool, role })),
    };
  },
};

/** A server that belongs to no client can hold all three parts by itself. */
export function judgeAlone(server: Member): Outcome {
  return runRules([toxicFlow], [server], server);
}
