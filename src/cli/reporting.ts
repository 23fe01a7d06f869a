import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import { checkOutput, writeOutput, writeStdout } from '../base/output.js';
import { reveal } from '../base/reveal.js';
import { describeApplied, noticesOf } from '../formats/outline.js';
import { FORMATS, type Format, renderReport } from '../formats/render.js';
import type { Report } from '../model/report.js';
import { atLeast, SEVERITIES, type Severity } from '../model/severity.js';
import { allFindings, describeCounts, hasGaps, isUnfinished, standing } from '../model/summary.js';
import { EXIT } from './exit.js';
import { choice } from './flags.js';
import { wantsColor } from './terminal.js';

const WIDEST = 120;
const NARROWEST = 40;

/** What commander collects for `addReportFlags`. */
export interface ReportFlags {
  format: Format;
  output?: string;
  failOn: Severity | 'never';
  minSeverity?: Severity;
}

/** Checked at once, so that a long run is not lost to a mistyped folder. */
export function writableFile(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new UsageError(`${file} is a folder; name a file`);
  try {
    accessSync(stats ? file : path.dirname(file), constants.W_OK);
    return file;
  } catch {
    throw new UsageError(`${file} cannot be written: its folder is missing, or is not yours to write to`);
  }
}

export function addReportFlags(command: Command): Command {
  return command
    .addOption(choice('-f, --format <format>', 'the form of the report', FORMATS).default('text'))
    .option('-o, --output <file>', 'write the report to a file', writableFile)
    .addOption(
      choice('--fail-on <severity>', 'exit with 1 at this severity or above', [...SEVERITIES, 'never']).default('high'),
    )
    .addOption(
      choice('--min-severity <severity>', 'in text, only count findings below this (default: medium)', SEVERITIES),
    )
    .hook('preAction', () => {
      const { output, lock, config, targets } = command.opts();
      const serverWords = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--')) : [];
      const named = [...command.args, lock, config, targets, ...serverWords];
      if (output)
        checkOutput(
          output,
          named.filter((word) => typeof word === 'string'),
        );
    });
}

export function exitCodeOf(report: Report, failOn: ReportFlags['failOn']): number {
  const fails = failOn !== 'never' && standing(allFindings(report)).some(({ severity }) => atLeast(severity, failOn));
  if (fails) return EXIT.findings;
  return hasGaps(report) ? EXIT.incomplete : EXIT.passed;
}

/** One line for each thing that could not be read or tested, and for each notice. */
export function problemLines(report: Report): string[] {
  return [
    ...(report.files ?? []).filter(({ status }) => status === 'failed').map((file) => `${file.path}: ${file.problem}`),
    ...report.servers
      .filter(isUnfinished)
      .map(({ name, problem, review }) => `${name}: ${problem ?? `the review is incomplete: ${review?.problem}`}`),
    ...noticesOf(report),
  ].map(reveal);
}

/** Writes the report where the flags say, and sets the exit code. `filesRead` are never overwritten. */
export async function finishWith(
  report: Report,
  { format, output, failOn, minSeverity }: ReportFlags,
  filesRead: readonly string[] = [],
): Promise<void> {
  const { stdout, stderr } = process;
  // What fails the run is never hidden by default.
  const lowestShown = failOn === 'never' || atLeast(failOn, 'medium') ? 'medium' : failOn;
  const terminal = {
    color: wantsColor(stdout),
    width: stdout.isTTY ? Math.max(NARROWEST, Math.min(WIDEST, stdout.columns)) : undefined,
  };
  const rendered = await renderReport(report, format, {
    minSeverity: minSeverity ?? lowestShown,
    ...(!output && terminal),
  });
  process.exitCode = exitCodeOf(report, failOn);
  if (output || format !== 'text') {
    const applied = report.applied?.lock || report.applied?.config ? [reveal(describeApplied(report))] : [];
    for (const line of [...applied, ...problemLines(report)]) stderr.write(`${line}\n`);
  }
  if (!output) return writeStdout(rendered);
  try {
    checkOutput(output, filesRead);
    await writeOutput(output, rendered);
  } catch (error) {
    // The run may have been long, so its report is not thrown away.
    if (
      await writeStdout(rendered).then(
        () => true,
        () => false,
      )
    )
      stderr.write('the report went to stdout instead\n');
    throw error;
  }
  stderr.write(`wrote ${reveal(output)}: ${describeCounts(allFindings(report))}\n`);
}
