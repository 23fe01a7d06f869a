import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import type { SandboxOptions } from '../model/sandbox.js';
import { type ProbeProgress, type ProbeTarget, probeServer } from '../probe/index.js';
import { reportOf } from '../probe/report.js';
import { addConnectionFlags, addSandboxFlags, type ConnectionFlags, sandboxOptions } from './flags.js';
import { addProbeFlags, type ProbeFlags, probeQuestions, probeSettings } from './probe-flags.js';
import { type DisplayedProgress, showProgress } from './progress.js';
import { addReportFlags, finishWith, type ReportFlags } from './reporting.js';
import { refuseCommandWithoutDashes, untilInterrupted } from './terminal.js';

type Flags = ProbeFlags & ConnectionFlags & ReportFlags & SandboxOptions & { name?: string };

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

export function configure(command: Command, afterDashes: string[]): void {
  addProbeFlags(command)
    .usage('[options] [url] [-- command...]')
    .argument('[url]', 'a loopback URL; with a command too, the URL at which that command serves')
    .option('--name <name>', 'what to call the server in the report');
  addReportFlags(addConnectionFlags(addSandboxFlags(command), 'install and call without asking')).action(
    (url: string | undefined, flags: Flags) =>
      untilInterrupted(async (signal) => {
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
        await finishWith(reportOf(await probed.finally(() => progress.stop())), flags);
      }),
  );
  refuseCommandWithoutDashes(command);
}
