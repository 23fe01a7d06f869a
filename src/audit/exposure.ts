import { withDeadline } from '../base/deadline.js';
import { type ConnectOptions, connect } from '../mcp/connect.js';
import { hasCredentials, withoutCredentials } from '../mcp/http/credentials.js';
import { isLoopback } from '../mcp/http/network.js';
import { ANY_RESULT } from '../mcp/requests.js';
import type { UrlTarget } from '../model/target.js';
import { FOREIGN_ORIGIN } from '../rules/connection/foreign-origin.js';
import type { Exposure } from '../rules/connection/input.js';

/** The server has just answered us, so one that now stays silent has turned this visitor away. */
const PATIENCE_MS = 10_000;

function listsTools(target: UrlTarget, options: ConnectOptions): Promise<boolean> {
  const patience = Math.min(PATIENCE_MS, options.timeoutMs ?? PATIENCE_MS);
  return withDeadline(patience, 'no answer', options.signal, async (signal) => {
    const connection = await connect(target, { ...options, signal });
    try {
      const stop = AbortSignal.any([signal, connection.broken]);
      const { tools } = await connection.client.request({ method: 'tools/list' }, ANY_RESULT, { signal: stop });
      return Array.isArray(tools) && tools.length > 0;
    } finally {
      await connection.close();
    }
  }).catch(() => false);
}

/** Lists the tools again as a web page would, and as a stranger would. */
export async function testExposure(target: UrlTarget, options: ConnectOptions): Promise<Exposure> {
  const headers = Object.entries(target.headers ?? {}).filter(([name]) => name.toLowerCase() !== 'origin');
  const fromPage = { ...target, headers: { ...Object.fromEntries(headers), Origin: FOREIGN_ORIGIN } };
  // One after the other, because some servers hold a single session.
  const acceptsForeignOrigin = await listsTools(fromPage, options);
  const stranger = withoutCredentials(target);
  const listsWithoutLogin =
    !hasCredentials(target) || (stranger !== undefined && (await listsTools(stranger, options)));
  return { isLoopback: isLoopback(new URL(target.url)), acceptsForeignOrigin, listsWithoutLogin };
}
