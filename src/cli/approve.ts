import type { Command } from 'commander';
import picocolors from 'picocolors';
import { UsageError } from '../base/errors.js';
import { stringifyJson } from '../base/json.js';
import { writeStdout } from '../base/output.js';
import { reveal } from '../base/reveal.js';
import { findingLines } from '../formats/text/findings.js';
import { type Style, wrap } from '../formats/text/style.js';
import { approve, type HeldForReview, isKnownServer, isPlainChange, keepOut, listHeld } from '../gateway/approve.js';
import { describeReason, idOf, obstacleTo, valuesOf } from '../model/held.js';
import { plural } from '../model/summary.js';
import { EXIT } from './exit.js';
import { canAsk, confirm, untilInterrupted, wantsColor } from './terminal.js';

const WIDTH = 100;

/** An excerpt shows the evidence, but a user who lets an entry in must have seen all that the model will. */
function wholeEntry({ part, catalog }: HeldForReview): string[] {
  const [value] = part ? valuesOf(catalog, part) : [];
  const lines = value === undefined ? [] : stringifyJson(value).trimEnd().split('\n');
  return lines.map((line) => `  │ ${line}`);
}

function describe(held: HeldForReview, style: Style): string {
  const { server, noun, subject, findings, problem, keptOut, pinned } = held;
  const note = (text: string | undefined | false): string[] => (text ? wrap('  = ', reveal(text), style.width) : []);
  const isShownByDiff = pinned && findings.every(({ diff = [] }) => diff.every(({ text }) => text.length < 2 * WIDTH));
  const lines = [
    `${style.colors.bold(reveal(`${server}: ${noun} ${subject}`))}  ${style.colors.dim(`ID ${idOf(held)}`)}`,
    ...note(`held because ${describeReason(held)}${problem ? `: ${problem}` : ''}`),
    ...note(keptOut && 'you chose to keep it out'),
    ...note(obstacleTo(held)),
    ...(isShownByDiff ? [] : wholeEntry(held)),
    '',
    ...findingLines(findings, held, style),
  ];
  return `${lines.join('\n')}\n`;
}

/** Takes the decision for one, if there is any to take, and says whether it still waits. */
async function decide(held: HeldForReview, yes: boolean, signal: AbortSignal): Promise<boolean> {
  if (obstacleTo(held)) return held.reason !== 'route';
  const mayDecide = yes ? isPlainChange(held) && !held.keptOut : canAsk();
  if (!mayDecide) return !held.keptOut;
  const question = isPlainChange(held) ? 'Approve it?' : 'It may be an attack. Let it reach the model anyway?';
  const isApproved = yes || (await confirm(question, signal));
  await (isApproved ? approve(held) : keepOut(held));
  await writeStdout(
    `${isApproved ? 'approved' : 'kept out'}: ${reveal(`${held.server}: ${held.noun} ${held.subject}`)}\n\n`,
  );
  return false;
}

async function review(name: string | undefined, yes: boolean, signal: AbortSignal): Promise<void> {
  // A server with no --name has a hash after its short form.
  const all = (await listHeld()).filter(
    ({ server }) => name === undefined || server === name || server.startsWith(`${name} #`),
  );
  if (all.length === 0) {
    if (name !== undefined && !isKnownServer(name)) {
      throw new UsageError(
        `atalaya run has pinned and held nothing for ${name}. Leave the name out to see every server`,
      );
    }
    return writeStdout('nothing is held\n');
  }
  const style = { colors: picocolors.createColors(wantsColor(process.stdout)), width: WIDTH };
  let waiting = 0;
  for (const held of all) {
    await writeStdout(describe(held, style));
    if (await decide(held, yes, signal)) waiting++;
  }
  if (waiting === 0) return;
  const advice = canAsk() && !yes ? '' : '. Run atalaya approve at a terminal; --yes accepts changes alone';
  await writeStdout(`${plural(waiting, 'item')} still held${advice}\n`);
  process.exitCode = EXIT.findings;
}

export function configure(command: Command): void {
  command
    .argument('[name]', 'one server, by the name that atalaya run knows it by')
    .option('-y, --yes', 'accept every change without asking, but no attack')
    .action((name: string | undefined, flags: { yes?: boolean }) =>
      untilInterrupted((signal) => review(name, flags.yes ?? false, signal)),
    );
}
