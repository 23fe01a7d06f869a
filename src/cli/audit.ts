import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { audit } from '../audit/audit.js';
import { UsageError } from '../base/errors.js';
import { addReportFlags, finishWith, type ReportFlags } from './reporting.js';
import { addTargetFlags, LOCK_FILE, type TargetFlags, withTargets } from './targets.js';

interface AuditFlags extends TargetFlags, ReportFlags {
  connect: boolean;
  lock?: string | false;
  llm?: boolean;
  llmUrl?: string;
  llmModel?: string;
}

export function configure(command: Command, afterDashes: string[]): void {
  addReportFlags(addTargetFlags(command))
    .option('--no-connect', 'check client configs alone, and start or contact none of their servers')
    .option('--lock <file>', `compare with this lock file (default: ${LOCK_FILE}, if it is there)`)
    .option('--no-lock', 'compare with no lock file')
    .option('--llm', "add an LLM's review; this sends the catalogs to it")
    .option('--llm-url <url>', 'its OpenAI-compatible endpoint')
    .option('--llm-model <model>', 'its model, or Azure deployment')
    .action((words: string[], flags: AuditFlags) => {
      const { connect, llmUrl: url, llmModel: model } = flags;
      if (!flags.llm && (url || model)) throw new UsageError('--llm-url and --llm-model go with --llm');
      const lock = flags.lock ?? (existsSync(LOCK_FILE) && LOCK_FILE);
      const own = { connect, ...(lock && { lock }), ...(flags.llm && { llm: { url, model } }) };
      return withTargets(
        { words, afterDashes, flags },
        (targets, options) => audit(targets, { ...options, ...own }),
        (report) => finishWith(report, flags),
      );
    });
}
