import { type Command, Option } from 'commander';
import { codeOf, UsageError } from '../base/errors.js';
import { classifyAddress } from '../guard/addresses.js';
import { authorityOf, normalizeHost } from '../guard/hosts.js';
import { startProxy } from '../proxy/index.js';
import { decisionLog } from '../proxy/log.js';
import { PROXY_DEFAULTS } from '../proxy/options.js';
import { addGuardFlags, type GuardFlags, guardOptions, seconds, wholeNumber } from './guard-flags.js';

interface Flags extends GuardFlags {
  listen: string;
  auth?: string;
  allowUnauthenticated?: boolean;
  reportOnly?: boolean;
  idleTimeout: number;
  maxConnections: number;
}

const LISTEN_PROBLEMS: Record<string, string> = {
  EADDRINUSE: 'is in use. Choose another port, or 0 for a free one',
  EADDRNOTAVAIL: 'is not an address of this machine',
  ENOTFOUND: 'is not an address of this machine',
  EACCES: 'needs privileges. Choose a port above 1023',
};

function parseListen(text: string): { host: string; port: number } {
  const [, written = '127.0.0.1', port] = /^(?:(\[.+\]|[^:]+):)?(\d{1,5})$/.exec(text) ?? [];
  const host = normalizeHost(written);
  if (!host || !(Number(port) <= 65_535)) {
    throw new UsageError(`--listen takes host:port or a port, such as 127.0.0.1:4750, not ${JSON.stringify(text)}`);
  }
  return { host: host === 'localhost' ? '127.0.0.1' : host, port: Number(port) };
}

async function serve(flags: Flags): Promise<void> {
  const listen = parseListen(flags.listen);
  const where = authorityOf(listen.host, listen.port);
  if (flags.auth !== undefined && !/^[^:]+:./.test(flags.auth)) {
    throw new UsageError('--auth and ATALAYA_PROXY_AUTH take user:password');
  }
  if (classifyAddress(listen.host).range !== 'loopback' && flags.auth === undefined && !flags.allowUnauthenticated) {
    throw new UsageError(
      `anyone who reaches ${where} could use the proxy. Set ATALAYA_PROXY_AUTH=user:password (or --auth), or pass --allow-unauthenticated`,
    );
  }
  const proxy = await startProxy({
    ...guardOptions(flags),
    listen,
    credentials: flags.auth,
    reportOnly: flags.reportOnly,
    idleMs: Math.ceil(flags.idleTimeout * 1000),
    maxConnections: flags.maxConnections,
    onDecision: decisionLog(process.stdout),
  }).catch((error: unknown) => {
    const problem = LISTEN_PROBLEMS[String(codeOf(error))];
    throw problem ? new UsageError(`${where} ${problem}`) : error;
  });

  let isStopping = false;
  const stop = (): void => {
    if (!isStopping) process.stderr.write('atalaya proxy stopping; signal again to cut open connections\n');
    void proxy.close(isStopping ? 0 : undefined);
    isStopping = true;
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const mode = flags.reportOnly ? ' (report only: the host lists refuse nothing)' : '';
  process.stderr.write(`atalaya proxy listening on ${proxy.url}${mode}\n`);
}

export function configure(command: Command): void {
  command.option('--listen <host:port>', 'where to listen; port 0 takes a free one', '127.0.0.1:4750');
  addGuardFlags(command)
    .option('--report-only', 'only log what the host lists would refuse; private addresses stay refused')
    .addOption(new Option('--auth <user:password>', 'credentials that clients must send').env('ATALAYA_PROXY_AUTH'))
    .option('--allow-unauthenticated', 'listen beyond loopback without credentials')
    .option(
      '--idle-timeout <seconds>',
      'close a connection that is silent for this long',
      seconds('--idle-timeout'),
      PROXY_DEFAULTS.idleMs / 1000,
    )
    .option(
      '--max-connections <count>',
      'close new connections beyond this many',
      wholeNumber('--max-connections', 1, 1_000_000),
      PROXY_DEFAULTS.maxConnections,
    )
    .action(serve);
}
