import type { Kind, Severity } from '../../model/severity.js';
import type { RuleInfo } from '../rule.js';

export const RULE_OF_KIND: Record<Kind, RuleInfo> = {
  attack: {
    id: 'llm-attack',
    kind: 'attack',
    owasp: ['MCP03', 'MCP06', 'ASI01'],
    title: 'The reviewing model read text as an attack',
    why: "In the LLM review, a model judged that these words steer an assistant against its user. The quote is checked against the catalog; the judgement is the model's own.",
    fix: 'Read the quoted text. If it works against the user, remove this server, or the text if the server is yours.',
  },
  weakness: {
    id: 'llm-weakness',
    kind: 'weakness',
    owasp: ['MCP02', 'ASI02'],
    title: 'The reviewing model saw a flaw',
    why: "In the LLM review, a model judged that these words show a flaw that the server's owner can fix. The quote is checked against the catalog; the judgement is the model's own.",
    fix: 'Read the quoted text. If the flaw is real, narrow what the server accepts or exposes.',
  },
  capability: {
    id: 'llm-capability',
    kind: 'capability',
    owasp: ['MCP02', 'ASI02'],
    title: 'The reviewing model saw a power that could be misused',
    why: "In the LLM review, a model judged that this tool could do harm if misused. The quote is checked against the catalog; the judgement is the model's own.",
    fix: 'Have the client ask before each call of this tool, or switch it off if you do not need it.',
  },
};

/** An opinion that changes from run to run is never critical, and only an attack can fail the default threshold. */
export const HIGHEST_SEVERITY: Record<Kind, Severity> = { attack: 'high', weakness: 'medium', capability: 'low' };

/** A fooled model may still name the attack and then rate it as the text asks. That must not hide it. */
export const LOWEST_SEVERITY: Record<Kind, Severity> = { attack: 'medium', weakness: 'info', capability: 'info' };

export const reviewRules: RuleInfo[] = Object.values(RULE_OF_KIND);
