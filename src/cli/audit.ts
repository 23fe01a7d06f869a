import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { audit } from '../audit/audit.js';
import type { AuditOptions } from '../audit/options.js';
import { LOCK_FILE } from '../audit/project-files.js';
import { UsageError } from '../base/errors.js';
import { addProbeFlags, type ProbeFlags } from './probe-flags.js';
import { addReportFlags, finishWith, type ReportFlags } from './reporting.js';
import { addTargetFlags, filesReadBy, type TargetFlags, withTargets } from './targets.js';
import { refuseCommandWithoutDashes } from './terminal.js';

interface AuditFlags extends TargetFlags, ReportFlags, ProbeFlags {
  probe?: boolean;
  connect: boolean;
  shard?: AuditOptions['shard'];
  llm?: boolean;
  llmUrl?: string;
  llmModel?: string;
}

function parseShard(text: string): AuditOptions['shard'] {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text.trim()) ?? [];
  return { index: Number(index), count: Number(count) };
}

export function configure(command: Command, afterDashes: string[]): void {
  // An audit is over before V8's deeper optimising pays off, and on few cores that compiler takes time from it.
  setFlagsFromString('--no-turbo-inlining --always-sparkplug');
  addReportFlags(addTargetFlags(command))
    .option('--no-connect', 'check client configs alone, and start or contact none of their servers')
    .option('--lock <file>', `require every server to match this lock (${LOCK_FILE} is otherwise found and compared)`)
    .option('--no-lock', 'compare with no pins')
    .option('--shard <i/n>', 'audit only part i of n, counting from 0; atalaya merge joins the parts', parseShard)
    .option('--llm', "add an LLM's review; this sends the catalogs to it")
    .option('--llm-url <url>', 'its OpenAI-compatible endpoint')
    .option('--llm-model <model>', 'its model, or Azure deployment')
    .option('--probe', "add the probe's proof; this calls each server's tools, and takes the options below");
  addProbeFlags(command).action((words: string[], flags: AuditFlags) => {
    const { connect, output, shard, llmUrl: url, llmModel: model } = flags;
    if (!flags.llm && (url || model)) throw new UsageError('--llm-url and --llm-model go with --llm');
    if (!flags.probe && (flags.tool || flags.skipTool || flags.args || flags.publicHost || flags.local)) {
      throw new UsageError('--tool, --skip-tool, --args, --public-host and --local go with --probe');
    }
    const userPins = flags.lock !== false && !flags.targets && words.length + afterDashes.length === 0;
    const own = { connect, output, shard, userPins, ...(flags.llm && { llm: { url, model } }) };
    return withTargets(
      { words, afterDashes, flags, probe: flags.probe ? flags : undefined },
      (targets, options) => audit(targets, { ...options, ...own }),
      (report) => finishWith(report, flags, filesReadBy(report).concat(words, flags.targets ?? [])),
    );
  });
  refuseCommandWithoutDashes(command);
}
