// What `audit` and `pin` share: from a command line to targets and options.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import type { AuditOptions, Target } from '../audit/options.js';
import { CONFIG_FILE, findProjectFiles, LOCK_FILE } from '../audit/project-files.js';
import { UsageError } from '../base/errors.js';
import { fileProblem, readText } from '../base/read-text.js';
import { reveal } from '../base/reveal.js';
import { packageTargetOf } from '../inputs/packages/target.js';
import type { Report } from '../model/report.js';
import type { SandboxOptions } from '../model/sandbox.js';
import { askConsent, probeRequest } from './consent.js';
import { addConnectionFlags, addSandboxFlags, type ConnectionFlags, sandboxOptions } from './flags.js';
import { addNetworkFlags, type GuardFlags, guardOptions, wholeNumber } from './guard-flags.js';
import { addLoginFlags, type LoginFlags, loginClient } from './login-flags.js';
import type { ProbeFlags } from './probe-flags.js';
import { showProgress } from './progress.js';
import { canAsk, untilInterrupted } from './terminal.js';

export interface TargetFlags extends ConnectionFlags, GuardFlags, LoginFlags, SandboxOptions {
  targets?: string;
  arg?: string[];
  name?: string;
  login?: boolean;
  config?: string;
  lock?: string | false;
  concurrency?: number;
}

export function addTargetFlags(command: Command): Command {
  command
    .usage('[options] [target...] [-- command...]')
    .argument(
      '[target...]',
      "URLs, npm: or pypi: packages, saved catalogs, client configs, skills or folders; with none, this machine's configs and skills",
    );
  addConnectionFlags(command, 'install packages, and start or contact the servers in configs, without asking')
    .option('--targets <file>', 'more targets, one on each line')
    .option('--arg <value>', "an argument for a package's server (repeatable)", (value, earlier: string[] = []) => [
      ...earlier,
      value,
    ])
    .option('--name <name>', 'what to call the one URL, package or -- command in reports, pins and waivers')
    .option('--login', 'log in with OAuth when a server asks for it')
    .option('--config <file>', `trust this file's waivers and consent (${CONFIG_FILE} is otherwise found, but limited)`)
    .option(
      '--concurrency <count>',
      'how many servers to read at once (default: 10)',
      wholeNumber('--concurrency', 1, 256),
    );
  return addNetworkFlags(addSandboxFlags(addLoginFlags(command)));
}

export function toTarget(word: string): Target {
  const offered = packageTargetOf(word);
  if (offered) return offered;
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(word)) return { url: word };
  const isBareAddress = /^(?:localhost|[\d.]+|\[[\da-f:]+\]):\d+(?:\/|$)/i.test(word) && !existsSync(word);
  return isBareAddress ? { url: `http://${word}` } : { path: word };
}

async function linesOfTargets(file: string): Promise<string[]> {
  const text = await readText(file === '-' ? '/dev/stdin' : file, { allowPipe: true }).catch((error) => {
    throw new UsageError(`${file}: ${fileProblem(error)}`);
  });
  const lines = text.split(/[\r\n]+/).map((line) => line.trim().replace(/^"(.*)"$/, '$1'));
  const words = lines.filter((line) => line && !line.startsWith('#'));
  if (words.length === 0) throw new UsageError(`${file} names no target. Give one URL, path or package on each line`);
  if (words.some((word) => word.startsWith('-- ')))
    throw new UsageError(`${file} holds a command. Put commands in a client config, and name that`);
  return words;
}

async function targetsOf(typed: string[], [command, ...args]: string[], flags: TargetFlags): Promise<Target[]> {
  const words = flags.targets === undefined ? typed : typed.concat(await linesOfTargets(flags.targets));
  const targets = words.map(toTarget);
  const urls = targets.filter((target) => 'url' in target);
  if (command === undefined && process.argv.includes('--')) throw new UsageError('a command must follow --');
  if (flags.header && urls.length !== 1) {
    throw new UsageError('--header needs exactly one URL target, so that it goes only where it was meant');
  }
  if (flags.clientSecretEnv && !(urls.length === 1 && targets.length === 1)) {
    throw new UsageError(
      '--client-secret-env needs one URL as the only target, so that it goes only where it was meant',
    );
  }
  if (flags.env && command === undefined && words.length > 0 && urls.length === words.length) {
    throw new UsageError('--env is for a -- command or a config; a URL takes --header');
  }
  if (urls[0] && flags.header) urls[0].headers = flags.header;
  const packages = targets.filter((target) => 'package' in target);
  if (flags.arg && packages.length === 0 && !words.some((word) => /\.json$/i.test(word))) {
    throw new UsageError('--arg is for a package or a server.json; a command takes its arguments after --');
  }
  for (const target of packages)
    Object.assign(target, { args: flags.arg, env: command === undefined ? flags.env : undefined });
  if (command !== undefined) targets.push({ command, args, env: flags.env });
  const [only, ...others] = targets.filter((target) => 'url' in target || 'command' in target || 'package' in target);
  if (flags.name !== undefined) {
    if (!only || others.length > 0) throw new UsageError('--name needs exactly one URL or -- command, or one package');
    only.name = flags.name;
  }
  if (targets.length > 0) return targets;
  const [{ discoverConfigs }, { discoverSkills }] = await Promise.all([
    import('../inputs/clients/discover.js'),
    import('../inputs/skills/discover.js'),
  ]);
  return [...(await discoverConfigs()), ...discoverSkills()];
}

interface ProjectFiles extends Pick<AuditOptions, 'config'> {
  lock?: { path: string; enforced: boolean };
}

export function projectFiles(targets: Target[], flags: Pick<TargetFlags, 'lock' | 'config'>): ProjectFiles {
  const paths = targets.flatMap((target) => ('path' in target ? target.path : []));
  function find(name: string, flag: string): string | undefined {
    const [first, ...others] = findProjectFiles(name, paths);
    for (const other of others) {
      process.stderr.write(
        `${reveal(`${other} is not applied, because ${first} comes first. Name it with ${flag}`)}\n`,
      );
    }
    return first;
  }
  const lock = flags.lock ?? find(LOCK_FILE, '--lock');
  const config = flags.config ?? find(CONFIG_FILE, '--config');
  return {
    ...(lock && { lock: { path: lock, enforced: flags.lock !== undefined } }),
    ...(config && { config: { path: config, trusted: flags.config !== undefined } }),
  };
}

/** What `--output` must not overwrite. */
export function filesReadBy({ servers, files = [], applied }: Report): string[] {
  return [
    ...servers.flatMap(({ transport, source, subject, catalog }) => {
      const bundled = Object.keys((subject === 'skill' && catalog.files) || {});
      return transport === 'file' ? [source, ...bundled.map((name) => join(dirname(source), name))] : [];
    }),
    ...servers.flatMap(({ location }) => location?.file ?? []),
    ...files.map(({ path }) => path),
    ...[applied?.lock, applied?.config].filter((file) => file !== undefined),
  ];
}

interface CommandLine {
  words: string[];
  afterDashes: string[];
  flags: TargetFlags;
  /** Given when the servers are to be probed. */
  probe?: ProbeFlags | undefined;
}

/** Runs the work with progress, prompts and Ctrl-C in place, and hands its result to `finish` once the screen is clear. */
export async function withTargets<T>(
  { words, afterDashes, flags, probe }: CommandLine,
  work: (targets: Target[], options: Omit<AuditOptions, 'lock'> & ProjectFiles) => Promise<T>,
  finish: (result: T) => Promise<void> | void,
): Promise<void> {
  const { allowAddresses, proxyUrl } = guardOptions(flags);
  const targets = await targetsOf(words, afterDashes, flags);
  const client = loginClient(flags);
  const wantsLogin = flags.login || Object.values(client).some((value) => value !== undefined);
  await untilInterrupted(async (signal) => {
    const progress = showProgress();
    async function login(page: URL, name: string): Promise<void> {
      progress.say(reveal(`${name}: log in at ${page.href}`));
      // Where no browser opens, the user has the address above.
      if (canAsk()) await (await import('open')).default(page.href).catch(() => {});
    }
    const result = await work(targets, {
      signal,
      onProgress: progress.update,
      consent: flags.yes || (canAsk() && ((request) => progress.whilePaused(() => askConsent(request, signal)))),
      timeoutMs: flags.timeout * 1000,
      concurrency: flags.concurrency,
      env: afterDashes.length === 0 ? flags.env : undefined,
      args: flags.arg,
      ...sandboxOptions(flags),
      ...projectFiles(words.length > 0 || flags.targets ? targets : [], flags),
      login: wantsLogin ? login : undefined,
      loginClient: client,
      allowAddresses: allowAddresses && [...allowAddresses],
      proxyUrl,
      probe: probe && probeRequest(probe, flags, progress, signal),
    }).finally(progress.stop);
    await finish(result);
  });
}
