import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, type McpServerFactory } from '@modelcontextprotocol/server';
import { codeOf, UsageError } from '../base/errors.js';

export interface HttpService {
  /** The MCP endpoint, such as `http://127.0.0.1:4751/mcp`. */
  url: string;
  close(): Promise<void>;
}

/** Serves Streamable HTTP in both protocol eras, to this machine only. Port 0 takes a free one. */
export async function serveHttp(factory: McpServerFactory, { port }: { port: number }): Promise<HttpService> {
  const handler = createMcpHandler(factory);
  const serveMcp = toNodeHandler(handler);
  const hasLocalHost = localhostHostValidation();
  const hasLocalOrigin = localhostOriginValidation();

  const server = createServer((request, response) => {
    // A web page can reach loopback too, directly or by rebinding its own name. Each check answers 403 itself.
    if (!hasLocalHost(request, response) || !hasLocalOrigin(request, response)) return;
    const route = request.url?.split('?')[0];
    if (route === '/mcp') serveMcp(request, response).catch(() => response.destroy());
    else if (route === '/health' && (request.method === 'GET' || request.method === 'HEAD')) {
      response.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"ok"}\n');
    } else response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found. The MCP endpoint is /mcp.\n');
  });

  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    await handler.close();
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    throw new UsageError(`port ${port} is in use. Choose another, or 0 for a free one`);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      await handler.close();
      server.closeAllConnections();
      await closed;
    },
  };
}
