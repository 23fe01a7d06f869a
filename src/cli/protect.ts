import type { Command } from 'commander';
import { diffArrays } from 'diff';
import pc from 'picocolors';
import { UsageError } from '../base/errors.js';
import { reveal } from '../base/reveal.js';
import {
  applyPlan,
  type Change,
  describeReach,
  type Outcome,
  type Plan,
  planProtect,
  planUndo,
  type SurveyedServer,
  surveyServers,
} from '../gateway/protect/index.js';
import { OWN_SCRIPT } from '../launch/run-wrapper.js';
import { plural } from '../model/summary.js';
import { EXIT } from './exit.js';
import { seconds } from './guard-flags.js';
import { canAsk, confirm, untilInterrupted, wantsColor } from './terminal.js';

interface Flags {
  undo?: boolean;
  yes?: boolean;
  connect: boolean;
  timeout?: number;
}

const colors = pc.createColors(wantsColor(process.stdout));
const print = (line = '', paint = (text: string): string => text): void =>
  void process.stdout.write(`${paint(reveal(line))}\n`);
const placeOf = ({ name, client, file, line }: SurveyedServer): string => `${name} (${client}, ${file}:${line})`;

function showChange({ server, before, after, reach }: Change): void {
  print(placeOf(server), colors.bold);
  const lines = (text: string): string[] => text.replaceAll('\t', '  ').split('\n');
  for (const { added, removed, value } of diffArrays(lines(before), lines(after))) {
    const [sign, paint] = added ? ['+', colors.green] : removed ? ['-', colors.red] : [' ', colors.dim];
    for (const line of value) print(`  ${sign} ${line}`, paint);
  }
  if (reach) print(`  = ${describeReach(reach).join('; ')}`);
  print();
}

function showOutcome({ server, done, tools, reason }: Outcome, { action }: Plan): void {
  const verdict = !done ? 'left as it was' : action === 'undo' ? 'restored' : 'protected';
  const detail = tools === undefined ? reason : `it lists ${plural(tools, 'tool')}`;
  print(`${verdict}: ${placeOf(server)}${detail ? `: ${detail}` : ''}`, done ? undefined : colors.yellow);
}

async function explainNothingToDo({ action, selection }: Plan): Promise<string> {
  const { servers } = await surveyServers(selection);
  if (servers.length === 0)
    return 'No server was found. Name a client config, or run atalaya audit to see where it looks.';
  const wrapped = servers.filter(({ isWrapped }) => isWrapped).length;
  return `Nothing to ${action}: ${wrapped} of ${plural(servers.length, 'server')} behind atalaya run.`;
}

async function protect(configs: string[], flags: Flags, signal: AbortSignal): Promise<void> {
  const plan = await (flags.undo ? planUndo : planProtect)({ configs, lookUpNames: flags.connect });
  for (const change of plan.changes) showChange(change);
  for (const { server, reason } of plan.skipped) print(`left alone: ${placeOf(server)}: ${reason}`, colors.yellow);
  for (const problem of plan.problems) process.stderr.write(`atalaya protect: ${reveal(problem)}\n`);
  if (plan.problems.length > 0) process.exitCode = EXIT.incomplete;
  if (plan.changes.length === 0) return print(await explainNothingToDo(plan));
  if (!flags.undo && /[\\/]_npx[\\/]/.test(OWN_SCRIPT)) {
    print(
      "This copy of Atalaya is in npx's cache. If that is cleared, these servers stop: better install it first.",
      colors.yellow,
    );
  }

  const count = plural(plan.changes.length, 'server');
  if (!flags.yes && !canAsk())
    throw new UsageError('nothing was changed. Pass --yes to make these edits without a terminal');
  if (!flags.yes && !(await confirm(`${flags.undo ? 'Restore' : 'Protect'} ${count}?`, signal)))
    return print('Nothing was changed.');
  const question = 'Start each one behind run first, and leave any that no longer lists its tools?';
  const check = !flags.undo && flags.connect && (flags.yes || (await confirm(question, signal)));
  if (check) process.stderr.write(`Checking ${count}. A remote one may open its login page.\n`);
  const timeoutMs = flags.timeout && flags.timeout * 1000;
  const outcomes = await applyPlan(plan, {
    check,
    signal,
    timeoutMs,
    onOutcome: (outcome) => showOutcome(outcome, plan),
  });
  if (outcomes.some(({ done }) => !done)) process.exitCode = EXIT.incomplete;
  if (!outcomes.some(({ done }) => done)) return;
  print(
    `Restart your clients.${flags.undo ? '' : ' atalaya approve shows what is held, and atalaya protect --undo takes this back.'}`,
  );
}

export function configure(command: Command): void {
  command
    .argument('[config...]', "client config files (default: the user's own on this machine)")
    .option('--undo', 'take the wrappers out again')
    .option('-y, --yes', 'make the edits, and start each server to check it, without asking')
    .option('--no-connect', 'start nothing, and look up no name')
    .option('--timeout <seconds>', "for each server's check (default: 120)", seconds('--timeout'))
    .action((configs: string[], flags: Flags) => untilInterrupted((signal) => protect(configs, flags, signal)));
}
