import { createWriteStream, openSync } from 'node:fs';
import { constants } from 'node:os';
import type { Command } from 'commander';
import { messageOf, UsageError } from '../base/errors.js';
import type { Ending } from '../launch/server-process.js';
import type { SandboxOptions } from '../model/sandbox.js';
import { seal } from '../sandbox/network/index.js';
import type { GuardFlags } from './guard-flags.js';

// Sealing takes about as long as loading the guard, so it starts first and the two overlap.
const sealing = seal();
sealing.catch(() => {});
const [
  { addGuardFlags, guardOptions },
  { addSandboxFlags, sandboxOptions },
  { startGuarded },
  { parseRoute },
  { decisionLog },
  { reveal },
] = await Promise.all([
  import('./guard-flags.js'),
  import('./flags.js'),
  import('../gateway/run.js'),
  import('../gateway/network/forward.js'),
  import('../proxy/log.js'),
  import('../base/reveal.js'),
]);

interface Flags extends GuardFlags, SandboxOptions {
  name?: string;
  onlyEnv?: string[];
  forward?: string[];
  log?: string;
  requireSealed?: boolean;
}

const warn = (message: string): void => void process.stderr.write(`atalaya run: ${reveal(message)}\n`);

function openLog(file: string | undefined): NodeJS.WritableStream {
  // A log that can no longer be written must not take the server's network down.
  if (file === undefined) return process.stderr.on('error', () => {});
  try {
    const log = createWriteStream(file, { fd: openSync(file, 'a', 0o600) });
    return log.on('error', (error) => warn(`--log: ${error.message}`));
  } catch (error) {
    throw new UsageError(`--log: ${messageOf(error)}`);
  }
}

/** Once the log is written, ends as the server did. Node would ignore SIGPIPE, and open a debugger on SIGUSR1. */
function endLike({ code, signal }: Ending): void {
  process.exitCode = code ?? 128 + constants.signals[signal];
  if (signal && signal !== 'SIGPIPE' && signal !== 'SIGUSR1')
    process.once('exit', () => process.kill(process.pid, signal));
}

export function configure(command: Command, afterDashes: string[]): void {
  // After --help or a usage error nothing takes the namespace, which would keep this process alive.
  const unused = setImmediate(() =>
    sealing.then(
      (sealed) => sealed.close(),
      () => {},
    ),
  );
  addSandboxFlags(addGuardFlags(command.usage('[options] -- command...')))
    .option('--name <name>', "the server's name, under which its home folder is kept")
    .option('--only-env <names>', 'pass only these variables, and a minimal environment', (names: string) =>
      names
        .split(',')
        .map((name) => name.trim())
        .filter(Boolean),
    )
    .option(
      '--forward <host:port>',
      'open one TCP route, such as to a database (repeatable)',
      (route: string, earlier: string[] = []) => [...earlier, route],
    )
    .option('--log <file>', 'append decisions to this file instead of stderr')
    .option('--require-sealed', 'refuse to start where its network or its files would not be confined')
    .allowExcessArguments()
    .action(async (flags: Flags) => {
      const [program, ...args] = afterDashes;
      if (!program || command.args.length > 0) {
        throw new UsageError("the server's command goes after --, as in: atalaya run -- node server.js");
      }
      const options = {
        ...sandboxOptions(flags),
        name: flags.name,
        onlyEnv: flags.onlyEnv,
        guard: guardOptions(flags),
        routes: (flags.forward ?? []).map(parseRoute),
        requireSealed: flags.requireSealed ?? false,
        onDecision: decisionLog(openLog(flags.log)),
        warn,
      };
      clearImmediate(unused);
      const server = await startGuarded({ command: program, args }, options, sealing);
      process.stdin.pipe(server.stdin);
      server.stdout.pipe(process.stdout);
      endLike(await server.ended.finally(() => process.stdin.destroy()));
    });
}
