import type { Command } from 'commander';
import { attacksAgainstPinning, pin } from '../audit/pin.js';
import { LOCK_FILE } from '../audit/project-files.js';
import { writeStdout } from '../base/output.js';
import { reveal } from '../base/reveal.js';
import type { Report, ServerReport } from '../model/report.js';
import { hasGaps, plural, standing } from '../model/summary.js';
import { EXIT } from './exit.js';
import { problemLines, writableFile } from './reporting.js';
import { addTargetFlags, type TargetFlags, withTargets } from './targets.js';
import { refuseCommandWithoutDashes } from './terminal.js';

function pinnedLine({ name, subject, catalog, findings }: ServerReport): string {
  const changes = findings.filter(({ rule }) => rule === 'catalog-changed').length;
  const attacks = standing(findings).filter(({ kind }) => kind === 'attack').length;
  const facts = [
    subject === 'skill' ? 'a skill' : plural(Array.isArray(catalog.tools) ? catalog.tools.length : 0, 'tool'),
    changes > 0 && `${plural(changes, 'change')} accepted`,
    attacks > 0 && `${plural(attacks, 'possible attack')}: see atalaya audit`,
  ];
  return `pinned ${name}: ${facts.filter(Boolean).join(', ')}`;
}

function refusalLines({ servers }: Report): string[] {
  return servers.flatMap((server) => {
    const rules = [...new Set(attacksAgainstPinning(server).map(({ rule }) => rule))].join(', ');
    const advice = 'See atalaya audit. If it is a false alarm, waive it in a file that you name with --config';
    return rules ? reveal(`${server.name}: it holds an attack (${rules}). ${advice}`) : [];
  });
}

async function finish(report: Report, pinned: ServerReport[], lock: string): Promise<void> {
  const refusals = refusalLines(report);
  const lines = [
    ...[...refusals, ...problemLines({ ...report, notices: [] })].map((line) => `not pinned: ${line}`),
    ...[...(report.notices ?? []), ...(report.applied?.config ? [`config: ${report.applied.config}`] : [])].map(reveal),
    ...(pinned.length === 0 ? [`no server was pinned, so ${reveal(lock)} was not written`] : []),
  ];
  for (const line of lines) process.stderr.write(`${line}\n`);
  if (pinned.length > 0) await writeStdout(`${[...pinned.map(pinnedLine), `wrote ${lock}`].map(reveal).join('\n')}\n`);
  const isWhole = pinned.length > 0 && !hasGaps(report);
  process.exitCode = refusals.length > 0 ? EXIT.findings : isWhole ? EXIT.passed : EXIT.incomplete;
}

export function configure(command: Command, afterDashes: string[]): void {
  addTargetFlags(command)
    .option(
      '--lock <file>',
      `the lock file to write (default: the one that an audit finds, else ./${LOCK_FILE})`,
      writableFile,
    )
    .action((words: string[], flags: TargetFlags) =>
      withTargets(
        { words, afterDashes, flags },
        async (targets, options) => {
          const lock = options.lock?.path ?? LOCK_FILE;
          return { ...(await pin(targets, { ...options, lock })), lock };
        },
        ({ report, pinned, lock }) => finish(report, pinned, lock),
      ),
    );
  refuseCommandWithoutDashes(command);
}
