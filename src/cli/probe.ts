import type { Command } from 'commander';
import { openConfig } from '../audit/audit.js';
import { probeConfigs, withWaivers } from '../audit/probe-configs.js';
import { UsageError } from '../base/errors.js';
import type { SandboxOptions } from '../model/sandbox.js';
import { type ProbeProgress, type ProbeTarget, probeServer } from '../probe/index.js';
import { reportOf } from '../probe/report.js';
import { addConnectionFlags, addSandboxFlags, type ConnectionFlags, sandboxOptions } from './flags.js';
import { addProbeFlags, type ProbeFlags, probeQuestions, probeSettings } from './probe-flags.js';
import { type DisplayedProgress, showProgress } from './progress.js';
import { addReportFlags, finishWith, type ReportFlags } from './reporting.js';
import { filesReadBy, projectFiles, toTarget, withTargets } from './targets.js';
import { refuseCommandWithoutDashes, untilInterrupted } from './terminal.js';

type Flags = ProbeFlags & ConnectionFlags & ReportFlags & SandboxOptions & { name?: string; config?: string };

const SCRIPT = /\.([cm]?[jt]s|py|sh|rb)$/i;

function targetOf(word: string | undefined, [command, ...args]: string[], flags: Flags): ProbeTarget {
  const { header: headers, env, name } = flags;
  if (headers && word === undefined) throw new UsageError('--header needs a URL; a command takes --env');
  if (env && command === undefined) throw new UsageError('--env is for a -- command; a URL takes --header');
  const url = word?.replace(/^(?=[^/]+:\d+(\/|$))/, 'http://');
  const started = command === undefined ? undefined : { command, args, env, name };
  if (url !== undefined) return { url, headers, name, ...started };
  if (started) return started;
  throw new UsageError('give your server: atalaya probe -- node server.js, or atalaya probe http://localhost:3000/mcp');
}

function forDisplay(step: ProbeProgress): DisplayedProgress {
  if (step.phase !== 'calling') return { index: 0, total: 1, name: 'server', phase: step.phase };
  return {
    index: 0,
    total: 1,
    name: `${step.tool} ${step.parameter}`,
    phase: step.case,
    detail: `${step.done + 1} of ${step.total}`,
  };
}

function probeOne(url: string | undefined, afterDashes: string[], flags: Flags): Promise<void> {
  return untilInterrupted(async (signal) => {
    const config = await openConfig(projectFiles([], { ...flags, lock: false }));
    let progress = showProgress();
    const questions = probeQuestions(flags, signal, () => {
      progress.stop();
      progress = showProgress();
    });
    const onProgress = (step: ProbeProgress): void => progress.update(forDisplay(step));
    const options = {
      ...probeSettings(flags),
      ...sandboxOptions(flags),
      timeoutMs: flags.timeout * 1000,
      signal,
      onProgress,
    };
    const probed = probeServer(targetOf(url, afterDashes, flags), options, questions);
    const report = withWaivers(reportOf(await probed.finally(() => progress.stop())), config);
    await finishWith(report, flags, filesReadBy(report));
  });
}

export function configure(command: Command, afterDashes: string[]): void {
  addProbeFlags(command)
    .usage('[options] [target] [-- command...]')
    .argument('[target]', 'a client config, or a loopback URL; with a command, the URL at which that command serves')
    .option('--name <name>', 'what to call the server in the report')
    .option('--config <file>', "trust this file's waivers and consent");
  addReportFlags(addConnectionFlags(addSandboxFlags(command), 'start, install and call without asking')).action(
    (word: string | undefined, flags: Flags) => {
      const isFile =
        word !== undefined && afterDashes.length === 0 && 'path' in toTarget(word) && !/^[^/]+:\d+(\/|$)/.test(word);
      if (!isFile) return probeOne(word, afterDashes, flags);
      if (SCRIPT.test(word)) throw new UsageError(`${word} is no client config. A command goes after --`);
      const line = { words: [word], afterDashes, flags: { ...flags, lock: false as const }, probe: flags };
      return withTargets(line, probeConfigs, (report) => finishWith(report, flags, filesReadBy(report)));
    },
  );
  refuseCommandWithoutDashes(command);
}
