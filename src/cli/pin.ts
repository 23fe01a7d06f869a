import type { Command } from 'commander';
import { pin } from '../audit/pin.js';
import { reveal } from '../base/reveal.js';
import type { Report, ServerReport } from '../model/report.js';
import { hasGaps, plural, standing } from '../model/summary.js';
import { EXIT } from './exit.js';
import { problemLines, writableFile } from './reporting.js';
import { addTargetFlags, LOCK_FILE, type TargetFlags, withTargets } from './targets.js';

function pinnedLine({ name, catalog, findings }: ServerReport): string {
  const changes = findings.filter(({ rule }) => rule === 'catalog-changed').length;
  const attacks = standing(findings).filter(({ kind }) => kind === 'attack').length;
  const facts = [
    plural(Array.isArray(catalog.tools) ? catalog.tools.length : 0, 'tool'),
    changes > 0 && `${plural(changes, 'change')} accepted`,
    attacks > 0 && `${plural(attacks, 'attack finding')}: see atalaya audit`,
  ];
  return `pinned ${reveal(name)}: ${facts.filter(Boolean).join(', ')}`;
}

function finish(report: Report, lock: string): void {
  const pinned = report.servers.filter(({ status }) => status === 'audited');
  for (const line of problemLines({ ...report, notices: [] })) process.stderr.write(`not pinned: ${line}\n`);
  if (pinned.length > 0) process.stdout.write(`${[...pinned.map(pinnedLine), `wrote ${reveal(lock)}`].join('\n')}\n`);
  else process.stderr.write(`no server was read, so ${reveal(lock)} was not written\n`);
  process.exitCode = pinned.length === 0 || hasGaps(report) ? EXIT.incomplete : EXIT.passed;
}

export function configure(command: Command, afterDashes: string[]): void {
  addTargetFlags(command)
    .option('--lock <file>', 'the lock file to write', writableFile, LOCK_FILE)
    .action((words: string[], flags: TargetFlags & { lock: string }) =>
      withTargets(
        { words, afterDashes, flags },
        (targets, options) => pin(targets, { ...options, lock: flags.lock }),
        (report) => finish(report, flags.lock),
      ),
    );
}
