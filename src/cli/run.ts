import { constants } from 'node:os';
import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import { reveal } from '../base/reveal.js';
import { runCommand } from '../gateway/index.js';
import { parseRoute } from '../gateway/network/forward.js';
import type { Ending } from '../launch/server-process.js';
import type { SandboxOptions } from '../model/sandbox.js';
import { seal } from '../sandbox/network/index.js';
import { addSandboxFlags, sandboxOptions } from './flags.js';
import { addGuardFlags, type GuardFlags, guardOptions } from './guard-flags.js';
import { loginClient } from './login-flags.js';
import { addRemoteFlags, type RemoteFlags, remoteTargetOf } from './run-remote.js';
import { refuseCommandWithoutDashes, untilInterrupted } from './terminal.js';

// Sealing takes about as long as the rest of the start, so it begins first and the two overlap.
const sealing = seal();
sealing.catch(() => {});

interface Flags extends GuardFlags, RemoteFlags, SandboxOptions {
  name?: string;
  lock?: string;
  config?: string;
  allowTool?: string[];
  denyTool?: string[];
  allowChanges?: boolean;
  onlyEnv?: string[];
  forward?: string[];
  log?: string;
  requireSealed?: boolean;
}

const warn = (message: string): void => void process.stderr.write(`atalaya run: ${reveal(message)}\n`);

/** Adds the words of `a,b` to those of earlier uses. */
function addWords(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((word) => word.trim())].filter(Boolean);
}

/** Once the log is written, ends as the server did. Node would ignore SIGPIPE, and open a debugger on SIGUSR1. */
function endLike({ code, signal }: Ending): void {
  process.exitCode = code ?? 128 + constants.signals[signal];
  if (signal && signal !== 'SIGPIPE' && signal !== 'SIGUSR1')
    process.once('exit', () => process.kill(process.pid, signal));
}

const unseal = (): Promise<unknown> =>
  sealing.then(
    (sealed) => sealed.close(),
    () => {},
  );

function refuseAny(flags: Flags, names: (keyof Flags)[], kind: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new UsageError(`--${given.replace(/[A-Z]/g, '-$&').toLowerCase()} is for ${kind}`);
}

async function run(words: string[], [command, ...args]: string[], flags: Flags): Promise<void> {
  if (flags.lock && flags.allowChanges)
    throw new UsageError('--allow-changes would not enforce --lock; give one of them');
  if (flags.allowTool?.length === 0) throw new UsageError("--allow-tool needs a tool's name or a glob");
  const options = {
    lock: flags.lock,
    config: flags.config,
    tools: { allow: flags.allowTool, deny: flags.denyTool },
    allowChanges: flags.allowChanges ?? false,
    log: flags.log,
    warn,
  };
  const guard = guardOptions(flags);
  const remote = command === undefined ? remoteTargetOf(words, flags) : undefined;
  if (remote) {
    refuseAny(flags, ['forward', 'read', 'write'], 'a -- command, not a URL');
    const login = { ...guard, client: loginClient(flags) };
    const [{ runRemote }] = await Promise.all([import('../gateway/remote.js'), unseal()]);
    return untilInterrupted((signal) => runRemote({ ...remote, name: flags.name }, { ...options, ...login, signal }));
  }
  if (!command || words.length > 0) {
    throw new UsageError('give one URL or a command. The command goes after --, as in: atalaya run -- node server.js');
  }
  refuseAny(
    flags,
    ['header', 'headerEnv', 'urlEnv', 'transport', 'clientId', 'clientMetadataUrl'],
    'a URL, not a -- command',
  );
  const confinement = {
    ...sandboxOptions(flags),
    guard,
    onlyEnv: flags.onlyEnv,
    routes: (flags.forward ?? []).map(parseRoute),
    requireSealed: flags.requireSealed ?? false,
  };
  endLike(await runCommand({ command, args, name: flags.name }, { ...options, ...confinement }, sealing));
}

export function configure(command: Command, afterDashes: string[]): void {
  // A client that has stopped reading our diagnostics must not take the server down.
  process.stderr.on('error', () => {});
  // After --help or a usage error nothing takes the namespace, which would keep this process alive.
  const unused = setImmediate(unseal);
  command
    .usage('[options] (URL | -- command...)')
    .option('--name <name>', "the server's name, under which its pins and its home folder are kept")
    .option('--lock <file>', "enforce this lock file instead of the user's own pins")
    .option('--config <file>', "apply this file's waivers and policy")
    .option('--allow-tool <glob>', 'list and call only these tools (repeatable)', addWords)
    .option('--deny-tool <glob>', 'never list or call these tools (repeatable)', addWords)
    .option('--allow-changes', 'pin nothing, for a server whose tools change by design; they are still screened')
    .option('--only-env <names>', 'pass only these variables, and a minimal environment', addWords)
    .option(
      '--log <file>',
      "append calls and decisions to this file too, and the network guard's instead of to stderr",
    );
  addRemoteFlags(addSandboxFlags(addGuardFlags(command)))
    .option(
      '--forward <host:port>',
      'open one TCP route, such as to a database (repeatable)',
      (route: string, earlier: string[] = []) => [...earlier, route],
    )
    .option('--require-sealed', 'refuse to start where its network or its files would not be confined')
    .allowExcessArguments()
    .action((flags: Flags) => {
      clearImmediate(unused);
      return run(command.args, afterDashes, flags).finally(unseal);
    });
  refuseCommandWithoutDashes(command);
}
