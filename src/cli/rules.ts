import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import { stringifyJson } from '../base/json.js';
import { ruleExplanation, ruleList } from '../formats/rule-pages.js';
import { allRules } from '../rules/index.js';
import type { RuleInfo } from '../rules/rule.js';
import { choice } from './flags.js';

function asData({ id, kind, owasp, title, why, fix }: RuleInfo): RuleInfo {
  return { id, kind, owasp, title, why, fix };
}

export function configure(command: Command): void {
  command
    .argument('[id]', 'the rule to explain')
    .addOption(choice('-f, --format <format>', 'the form of the answer', ['text', 'json']).default('text'))
    .action((id: string | undefined, { format }: { format: 'text' | 'json' }) => {
      const rule = allRules.find((candidate) => candidate.id === id?.toLowerCase());
      if (id !== undefined && !rule) throw new UsageError(`there is no rule ${id}. \`atalaya rules\` lists them`);
      if (format === 'json') process.stdout.write(stringifyJson(rule ? asData(rule) : allRules.map(asData)));
      else process.stdout.write(rule ? ruleExplanation(rule) : ruleList());
    });
}
