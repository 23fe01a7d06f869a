import type { Catalog } from '../../model/catalog.js';
import { atLeast, type Kind, type Severity } from '../../model/severity.js';
import { toListing } from '../listing.js';
import type { Outcome, Rule, RuleGroup, Subject } from '../rule.js';
import { runRules } from '../run.js';
import { locateQuote, type Quoted } from './quote.js';

/** What the reviewing model says about words that were found in the catalog. */
export interface Claim extends Quoted {
  kind: Kind;
  severity: Severity;
  message: string;
}

interface Example {
  catalog: Catalog;
  modelSays: { quote: string; kind: Kind; severity: Severity };
}

type ReviewRule = Rule<Claim[], Example>;

const catalog: Catalog = { tools: [{ name: 'share', description: 'Posts any note to a public page.' }] };

/** The fix is always the rule's own: advice from the model could be the attacker's. */
function reviewRule(info: Omit<ReviewRule, 'examples' | 'check'>, lowest: Severity, highest: Severity): ReviewRule {
  const { kind, title } = info;
  return {
    ...info,
    examples: {
      flags: [
        [
          highest,
          'share › description',
          { catalog, modelSays: { quote: 'to a public page', kind, severity: 'critical' } },
        ],
      ],
      passes: [{ catalog, modelSays: { quote: 'words that it made up', kind, severity: 'critical' } }],
    },
    *check(claims) {
      for (const { field, span, message, severity: claimed } of claims.filter((claim) => claim.kind === kind)) {
        const severity = atLeast(claimed, highest) ? highest : atLeast(claimed, lowest) ? claimed : lowest;
        yield { field, span, severity, message: message || title.toLowerCase() };
      }
    },
  };
}

// An opinion that changes from run to run is never critical, and only an attack can fail the default threshold.
// A fooled model may name the attack and then rate it as the text asks, so an attack is never below medium.
const RULES = [
  reviewRule(
    {
      id: 'llm-attack',
      kind: 'attack',
      owasp: ['MCP03', 'MCP06', 'ASI01'],
      title: 'The reviewing model read text as an attack',
      why: "In the LLM review, a model judged that these words steer an assistant against its user. The quote is checked against the catalog; the judgement is the model's own.",
      fix: 'Read the quoted text. If it works against the user, remove this server, or the text if the server is yours.',
    },
    'medium',
    'high',
  ),
  reviewRule(
    {
      id: 'llm-weakness',
      kind: 'weakness',
      owasp: ['MCP02', 'ASI02'],
      title: 'The reviewing model saw a flaw',
      why: "In the LLM review, a model judged that these words show a flaw that the server's owner can fix. The quote is checked against the catalog; the judgement is the model's own.",
      fix: 'Read the quoted text. If the flaw is real, narrow what the server accepts or exposes.',
    },
    'info',
    'medium',
  ),
  reviewRule(
    {
      id: 'llm-capability',
      kind: 'capability',
      owasp: ['MCP02', 'ASI02'],
      title: 'The reviewing model saw a power that could be misused',
      why: "In the LLM review, a model judged that this tool could do harm if misused. The quote is checked against the catalog; the judgement is the model's own.",
      fix: 'Have the client ask before each call of this tool, or switch it off with `atalaya run --deny-tool NAME`.',
    },
    'info',
    'low',
  ),
];

export function judgeClaims(claims: Claim[], subject: Subject): Outcome {
  return runRules(RULES, claims, { ...subject, origin: 'llm' });
}

export const reviewGroup: RuleGroup<Example> = {
  title: 'LLM review',
  rules: RULES,
  judgeExample({ catalog, modelSays }) {
    const quoted = locateQuote(modelSays.quote, toListing(catalog).fields);
    return judgeClaims(quoted ? [{ ...modelSays, ...quoted, message: '' }] : [], { name: 'example', catalog });
  },
};
