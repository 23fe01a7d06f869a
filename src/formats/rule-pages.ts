import { stringifyJson } from '../base/json.js';
import { OWASP } from '../model/owasp.js';
import { RULE_GROUPS } from '../rules/index.js';
import type { AnyRule } from '../rules/rule.js';
import { wrap } from './text/style.js';

const WIDTH = 100;

function firstExamples({ examples: { flags, passes } }: AnyRule): [label: string, json: string][] {
  const oneLine = (example: unknown): string => stringifyJson(example).replace(/\n\s*/g, ' ').trim();
  return Object.entries({ Flags: oneLine(flags[0]?.[2]), Passes: oneLine(passes[0]) });
}

export function ruleList(): string {
  const groups = RULE_GROUPS.map(({ title, rules }) =>
    [title, ...rules.map((rule) => `  ${rule.id.padEnd(24)}  ${rule.kind.padEnd(10)}  ${rule.title}`)].join('\n'),
  );
  return `${groups.join('\n\n')}\n\n\`atalaya rules ID\` explains one.\n`;
}

export function ruleExplanation(rule: AnyRule): string {
  const facts: [string, string][] = [
    ['Why', rule.why],
    ['Fix', rule.fix],
    ['OWASP', rule.owasp.map((id) => `${id} ${OWASP[id]}`).join('; ')],
    ...firstExamples(rule),
  ];
  const lines = facts.flatMap(([label, text]) => wrap(label.padEnd(8), text, WIDTH));
  return `${rule.id} (${rule.kind}): ${rule.title}\n\n${lines.join('\n')}\n`;
}

/** The page docs/rules.md. */
export function rulesManual(): string {
  const prose = (text: string): string => text.replace(/`[^`]*`|</g, (part) => (part === '<' ? '&lt;' : part));
  const section = (rule: AnyRule): string[] => {
    const examples = firstExamples(rule).map(([label, json]) => `// ${label}\n${json}`);
    return [
      `### \`${rule.id}\``,
      `**${prose(rule.title)}** (${rule.kind}; ${rule.owasp.join(', ')}). ${prose(rule.why)}`,
      `Fix: ${prose(rule.fix)}`,
      `\`\`\`jsonc\n${examples.join('\n')}\n\`\`\``,
    ];
  };
  return `${[
    '# Rules',
    '`npm run generate` writes this page from the rules themselves. `atalaya rules ID` prints one. [The report](report.md) explains kinds, severities and the OWASP IDs.',
    ...RULE_GROUPS.flatMap(({ title, rules }) => [`## ${title}`, ...rules.flatMap(section)]),
  ].join('\n\n')}\n`;
}
