import { type Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../base/errors.js';
import { isObject, type JsonObject } from '../base/object.js';
import { reveal } from '../base/reveal.js';
import { type ProbeProgress, type ProbeTarget, probeServer, type Questions } from '../probe/index.js';
import { planLines } from '../probe/plan-text.js';
import { reportOf } from '../probe/report.js';
import { DEFAULT_SLOW_LIMIT_MS } from '../probe/settings.js';
import { addConnectionFlags, type ConnectionFlags } from './flags.js';
import { type DisplayedProgress, showProgress } from './progress.js';
import { addReportFlags, finishWith, type ReportFlags } from './reporting.js';
import { canAsk, confirm, untilInterrupted } from './terminal.js';

interface ProbeFlags extends ConnectionFlags, ReportFlags {
  tool?: string[];
  skipTool?: string[];
  args?: JsonObject;
  publicHost?: string;
  slowLimit: number;
  local?: boolean;
  name?: string;
}

const LONGEST_SLOW_LIMIT = 3_600;

const addName = (name: string, earlier: string[] = []): string[] => [...earlier, name];

function parseSlowLimit(value: string): number {
  const seconds = Number(value.match(/^([\d.]+)s?$/i)?.[1]);
  if (seconds <= LONGEST_SLOW_LIMIT) return seconds;
  throw new InvalidArgumentError(`Give seconds, from 0 to ${LONGEST_SLOW_LIMIT}.`);
}

/** Throws our own error, because commander's would quote the value, which may hold a secret. */
function parseArguments(text: string): JsonObject {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch {
    // Refused below, like any other value that is no object.
  }
  throw new UsageError(`--args takes a JSON object, such as '{"method":"GET"}'`);
}

function targetOf(word: string | undefined, [command, ...args]: string[], flags: ProbeFlags): ProbeTarget {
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
  command
    .usage('[options] [url] [-- command...]')
    .argument('[url]', 'a loopback URL; with a command too, the URL at which that command serves')
    .option('--tool <name>', 'probe only this tool, even if it writes or deletes (repeatable)', addName)
    .option('--skip-tool <name>', 'leave this tool out on purpose (repeatable)', addName)
    .option('--args <json>', 'values for other arguments; "{url}" marks one that takes a URL', parseArguments)
    .option('--public-host <name>', "the name of the test network's public site, for a server with an allowlist")
    .option(
      '--slow-limit <seconds>',
      'how long the slow case waits; 0 skips it',
      parseSlowLimit,
      DEFAULT_SLOW_LIMIT_MS / 1000,
    )
    .option('--local', 'use no namespace, and test only the loopback cases')
    .option('--name <name>', 'what to call the server in the report');
  addReportFlags(addConnectionFlags(command, 'install and call without asking')).action(
    (url: string | undefined, flags: ProbeFlags) =>
      untilInterrupted(async (signal) => {
        let progress = showProgress();
        async function ask(lines: string[], question: string): Promise<boolean> {
          progress.stop();
          progress = showProgress();
          process.stderr.write(`${lines.join('\n')}\n`);
          return canAsk() && confirm(question, signal);
        }
        const questions: Questions = {
          confirmInstall: (packages) =>
            ask([reveal(`This fetches ${packages.join(', ')}, runs its install scripts and starts it.`)], 'Go on?'),
          confirmCalls: (plan) => ask(planLines(plan), 'Call these tools?'),
        };
        const options = {
          signal,
          onProgress: (step: ProbeProgress) => progress.update(forDisplay(step)),
          tools: flags.tool,
          skipTools: flags.skipTool,
          args: flags.args,
          publicHost: flags.publicHost,
          local: flags.local,
          slowLimitMs: flags.slowLimit * 1000,
          timeoutMs: flags.timeout * 1000,
        };
        const probed = probeServer(targetOf(url, afterDashes, flags), options, flags.yes ? {} : questions);
        await finishWith(reportOf(await probed.finally(() => progress.stop())), flags);
      }),
  );
}
