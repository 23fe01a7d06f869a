import { type Command, InvalidArgumentError } from 'commander';
import { UsageError } from '../base/errors.js';
import { isObject, type JsonObject } from '../base/object.js';
import { reveal } from '../base/reveal.js';
import type { Questions } from '../probe/index.js';
import { DEFAULT_SLOW_LIMIT_MS, type ProbeSettings } from '../probe/settings.js';
import { canAsk, confirm } from './terminal.js';

export interface ProbeFlags {
  tool?: string[];
  skipTool?: string[];
  args?: JsonObject;
  publicHost?: string;
  slowLimit: number;
  local?: boolean;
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

export function addProbeFlags(command: Command): Command {
  return command
    .option('--tool <name>', 'probe only this tool, even if its effects cannot be discarded (repeatable)', addName)
    .option('--skip-tool <name>', 'leave this tool out on purpose (repeatable)', addName)
    .option('--args <json>', 'values for other arguments; "{url}" marks one that takes a URL', parseArguments)
    .option('--public-host <name>', "the name of the test network's public site, for a server with an allowlist")
    .option(
      '--slow-limit <seconds>',
      'how long the slow case waits; 0 skips it',
      parseSlowLimit,
      DEFAULT_SLOW_LIMIT_MS / 1000,
    )
    .option('--local', 'use no namespace, and test only the loopback cases');
}

export function probeSettings({ tool, skipTool, args, publicHost, local, slowLimit }: ProbeFlags): ProbeSettings {
  return { tools: tool, skipTools: skipTool, args, publicHost, local, slowLimitMs: slowLimit * 1000 };
}

/** None with `--yes`. Without a terminal each is shown, and answered with a no. `beforeAsking` clears a progress display. */
export function probeQuestions({ yes }: { yes?: boolean }, signal: AbortSignal, beforeAsking?: () => void): Questions {
  async function ask(lines: string[], question: string): Promise<boolean> {
    beforeAsking?.();
    process.stderr.write(`${lines.join('\n')}\n`);
    return canAsk() && confirm(question, signal);
  }
  if (yes) return {};
  return {
    confirmInstall: (packages) =>
      ask([reveal(`This fetches ${packages.join(', ')}, runs its install scripts and starts it.`)], 'Go on?'),
    confirmCalls: async (plan) => ask((await import('../probe/plan-text.js')).planLines(plan), 'Call these tools?'),
  };
}
