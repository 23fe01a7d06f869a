import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import { decisionLog } from '../proxy/log.js';
import {
  addGuardFlags,
  type GuardFlagOptions,
  type GuardFlags,
  guardOptions,
  seconds,
  wholeNumber,
} from './guard-flags.js';

interface Flags extends GuardFlags {
  http?: boolean | string;
  port?: number;
  userAgent?: string;
  ignoreRobotsTxt?: boolean;
  maxRedirects: number;
  maxBytes: number;
  timeout: number;
}

const DEFAULT_PORT = 4751;
const MOST_BYTES = 256 * 2 ** 20;
const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];

function userAgent(value: string): string {
  if (/^[ -~]+$/.test(value)) return value;
  throw new UsageError('--user-agent takes one line of ASCII text');
}

/** Under `atalaya run`, its proxy is the way out and judges every address, so that its exceptions and its log apply. */
function throughRun(): GuardFlagOptions | undefined {
  const proxyUrl = process.env.ATALAYA_RUN_PROXY;
  return proxyUrl ? { proxyUrl, allowAddresses: ['0.0.0.0/0', '::/0'] } : undefined;
}

async function serve(flags: Flags): Promise<void> {
  if (flags.port !== undefined && !flags.http) throw new UsageError('--port needs --http');
  const log = decisionLog(process.stderr);
  const { maxRedirects, maxBytes } = flags;
  const guard = { ...guardOptions(flags), ...(!flags.proxyUrl && throughRun()), maxRedirects, maxBytes };
  const variable = PROXY_VARIABLES.find((name) => process.env[name]);
  if (variable && !guard.proxyUrl) {
    process.stderr.write(`atalaya fetch-server: ${variable} is not used. To go through a proxy, pass --proxy-url\n`);
  }

  const { fetchServerFactory } = await import('../servers/fetch/index.js');
  const factory = fetchServerFactory({
    guard: { ...guard, onDecision: (decision) => void (decision.allowed || log(decision)) },
    timeoutMs: Math.ceil(flags.timeout * 1000),
    userAgent: flags.userAgent,
    ignoreRobotsTxt: flags.ignoreRobotsTxt,
  });
  if (!flags.http) {
    (await import('@modelcontextprotocol/server/stdio')).serveStdio(factory);
    return;
  }
  const port = typeof flags.http === 'string' ? wholeNumber('--http', 0, 65_535)(flags.http) : flags.port;
  const service = await (await import('../mcp/serve-http.js')).serveHttp(factory, { port: port ?? DEFAULT_PORT });
  process.once('SIGINT', service.close).once('SIGTERM', service.close);
  process.stderr.write(`atalaya fetch-server listening on ${service.url}\n`);
}

export function configure(command: Command): void {
  addGuardFlags(command)
    .option('--max-redirects <count>', 'redirects to follow', wholeNumber('--max-redirects', 0, 100), 5)
    .option('--max-bytes <bytes>', 'the largest download, decompressed', wholeNumber('--max-bytes', 1, MOST_BYTES), 5e6)
    .option('--timeout <seconds>', 'for one call, with robots.txt and conversion', seconds('--timeout'), 30)
    .option('--user-agent <text>', 'the User-Agent header', userAgent)
    .option('--ignore-robots-txt', 'fetch pages that robots.txt forbids')
    .option('--http [port]', 'serve Streamable HTTP on 127.0.0.1, rather than stdio')
    .option(
      '--port <port>',
      `for --http; 0 takes a free one (default: ${DEFAULT_PORT})`,
      wholeNumber('--port', 0, 65_535),
    )
    .action(serve);
}
