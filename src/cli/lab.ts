import type { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import { cleanLab } from '../servers/lab/clean.js';
import { createFetcherServer, FETCH_LEVELS, type FetchLevel } from '../servers/lab/fetchers.js';
import { createCommandsServer, createFilesServer, NOTE_LEVELS, type NoteLevel } from '../servers/lab/notes.js';
import { createLabServer } from '../servers/lab/server.js';
import { vulnerableLab } from '../servers/lab/vulnerable.js';
import { choice } from './flags.js';

interface LabFlags {
  clean?: boolean;
  http?: boolean;
  port?: string;
  fetch?: FetchLevel;
  files?: NoteLevel;
  commands?: NoteLevel;
}

const DEFAULT_PORT = '3000';

async function serveOnHttp(factory: () => McpServer, port: string): Promise<void> {
  const [{ serveHttp }, { wholeNumber }] = await Promise.all([
    import('../mcp/serve-http.js'),
    import('./guard-flags.js'),
  ]);
  const { url } = await serveHttp(factory, { port: wholeNumber('--port', 0, 65_535)(port) });
  process.stderr.write(`The lab is at ${url}\nAudit it with: atalaya audit ${url}\n`);
}

function serverFor({ clean, fetch, files, commands }: LabFlags): McpServer {
  if (fetch) return createFetcherServer(fetch);
  if (files) return createFilesServer(files);
  return commands ? createCommandsServer(commands) : createLabServer(clean ? cleanLab : vulnerableLab);
}

async function serve(flags: LabFlags): Promise<void> {
  const { clean, http, port } = flags;
  const [real, other] = (['fetch', 'files', 'commands'] as const).filter((name) => flags[name]);
  if (port !== undefined && !http) throw new UsageError('--port needs --http');
  if (real && http) throw new UsageError(`--${real} has real faults, so it is served on stdio only. Leave out --http`);
  if (real && (other || clean))
    throw new UsageError(`--${real} and --${other ?? 'clean'} are different servers. Choose one`);
  const factory = (): McpServer => serverFor(flags);
  if (http) return serveOnHttp(factory, port ?? DEFAULT_PORT);
  serveStdio(factory);
  if (!process.stdin.isTTY) return;
  const next = real
    ? `probe -- atalaya lab --${real} ${flags[real]}`
    : `audit -- atalaya lab${clean ? ' --clean' : ''}`;
  process.stderr.write(`The lab is waiting for an MCP client on stdio. Try: atalaya ${next}\n`);
}

export function configure(command: Command): void {
  command
    .option('--clean', 'serve an honest, well-made counterpart')
    .option('--http', 'serve Streamable HTTP on 127.0.0.1 at /mcp, not stdio')
    .option('--port <number>', `the port for --http; 0 takes a free one (default: ${DEFAULT_PORT})`)
    .addOption(
      choice(
        '--fetch <level>',
        'serve a tool that really downloads, with this much defence, to try `probe` on',
        FETCH_LEVELS,
      ),
    )
    .addOption(
      choice('--files <level>', 'serve tools that really read and write notes, to try `probe` on', NOTE_LEVELS),
    )
    .addOption(
      choice('--commands <level>', 'serve a tool that really starts a program, to try `probe` on', NOTE_LEVELS),
    )
    .action(serve);
}
