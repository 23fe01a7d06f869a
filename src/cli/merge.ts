import type { Command } from 'commander';
import { mergeReports } from '../audit/merge-reports.js';
import { EXIT } from './exit.js';
import { addReportFlags, finishWith, type ReportFlags } from './reporting.js';

export function configure(command: Command): void {
  addReportFlags(command)
    .argument('<report...>', 'the JSON reports of audit --shard')
    .action(async (files: string[], flags: ReportFlags) => {
      const { report, isWhole } = await mergeReports(files);
      await finishWith(report, flags, files);
      // Findings must not mask that a part of the audit is missing.
      if (!isWhole) process.exitCode = EXIT.incomplete;
    });
}
