import type { Capability } from '../../model/report.js';
import { capabilitiesOf } from '../surface/capabilities.js';
import { type Member, offering, type SetupRule } from './input.js';

const ROLES = ['private-data', 'untrusted-content', 'sends-out'] as const;
type Role = (typeof ROLES)[number];

interface Candidate {
  server: Member;
  tool: string;
  rank: number;
}

/** A tool that is made for one role shows the flow better than one that can do anything. */
function rankOf(capabilities: Capability[]): number {
  return ROLES.filter((role) => capabilities.includes(role)).length + (capabilities.includes('executes') ? 2 : 0);
}

/** Ties go by name, so that the order of servers and tools does not change the finding or its fingerprint. */
function isBetter(one: Candidate, other: Candidate | undefined): boolean {
  if (!other || one.rank !== other.rank) return !other || one.rank < other.rank;
  return one.server.name === other.server.name ? one.tool < other.tool : one.server.name < other.server.name;
}

const NOTES = offering({ read_notes: "Reads the user's notes." });
const WEB = offering({ web_search: 'Searches the web.' });
const CHAT = offering({ send_message: 'Sends a message to a channel.' });

export const toxicFlow: SetupRule = {
  id: 'toxic-flow',
  kind: 'capability',
  owasp: ['MCP06', 'MCP10', 'ASI01', 'ASI02'],
  title: 'Private data, untrusted content and a way out meet in one client',
  why: "Text that a stranger wrote can tell the model to read private data and send it out, though every server is honest. The finding names one tool for each part; the report's capabilities list the rest.",
  fix: 'Split these servers between clients or profiles, or approve each call of the tools that send data out.',
  examples: {
    flags: [['medium', '', { notes: NOTES, web: WEB, chat: CHAT }]],
    passes: [
      { notes: NOTES, web: WEB },
      { web: WEB, chat: CHAT },
    ],
  },
  *check(servers) {
    const best = new Map<Role, Candidate>();
    for (const server of servers) {
      for (const tool of server.listing.tools) {
        const capabilities = capabilitiesOf(tool);
        const candidate = { server, tool: tool.name, rank: rankOf(capabilities) };
        for (const role of ROLES) {
          if (capabilities.includes(role) && isBetter(candidate, best.get(role))) best.set(role, candidate);
        }
      }
    }
    const related = ROLES.flatMap((role) => {
      const chosen = best.get(role);
      return chosen ? [{ server: chosen.server.name, tool: chosen.server.mask(chosen.tool), role }] : [];
    });
    if (related.length < ROLES.length) return;
    const [data, content, exit] = related.map(({ server, tool }) => `${tool} (${server})`);
    yield {
      severity: 'medium',
      evidence: `${content} → ${data} → ${exit}`,
      message: `text that ${content} brings in could have the model read private data with ${data} and send it out with ${exit}`,
      related,
    };
  },
};
