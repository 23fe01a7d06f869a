import type { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Command } from 'commander';
import { UsageError } from '../errors.js';
import { cleanLab } from '../lab/clean.js';
import { createLabServer } from '../lab/server.js';
import { vulnerableLab } from '../lab/vulnerable.js';

interface LabFlags {
  clean?: boolean;
  http?: boolean;
  port?: string;
}

const DEFAULT_PORT = '3000';

async function serveOnHttp(factory: () => McpServer, port: string): Promise<void> {
  const [{ serveHttp }, { wholeNumber }] = await Promise.all([import('../serve/http.js'), import('./guard-flags.js')]);
  const { url } = await serveHttp(factory, { port: wholeNumber('--port', 0, 65_535)(port) });
  process.stderr.write(`The lab is at ${url}\nAudit it with: atalaya audit ${url}\n`);
}

async function serve({ clean, http, port }: LabFlags): Promise<void> {
  if (port !== undefined && !http) throw new UsageError('--port needs --http');
  const factory = (): McpServer => createLabServer(clean ? cleanLab : vulnerableLab);
  if (http) return serveOnHttp(factory, port ?? DEFAULT_PORT);
  serveStdio(factory);
  if (process.stdin.isTTY) {
    process.stderr.write(
      'The lab is waiting for an MCP client on stdio. Audit it with: atalaya audit -- atalaya lab\n',
    );
  }
}

export function configure(command: Command): void {
  command
    .option('--clean', 'serve an honest, well-made counterpart')
    .option('--http', 'serve Streamable HTTP on 127.0.0.1 at /mcp, not stdio')
    .option('--port <number>', `the port for --http; 0 takes a free one (default: ${DEFAULT_PORT})`)
    .action(serve);
}
