import type { LoginOptions } from '../mcp/http/login.js';
import { openRemote } from '../mcp/http/remote.js';
import type { UrlTarget } from '../model/target.js';
import { type GatewayOptions, openGateway } from './index.js';

/** Relays a remote server to stdio until the client has ended and has its answers. It rejects if the server hangs up. */
export async function runRemote(
  target: UrlTarget,
  options: GatewayOptions & Omit<LoginOptions, 'openPage'>,
): Promise<void> {
  const { relayTo } = await openGateway(target, options);
  async function openPage(page: URL): Promise<void> {
    options.warn(`log in at ${page.href}`);
    // Where no browser opens, the user has the address above.
    await (await import('open')).default(page.href).catch(() => {});
  }
  const remote = openRemote(target, { ...options, openPage });
  let hasClientEnded = false;
  await relayTo({
    lines: remote.messages,
    send: (line) => remote.send(line),
    end(answered) {
      hasClientEnded = true;
      void answered.then(() => remote.close());
    },
  }).finally(() => remote.close());
  options.signal?.throwIfAborted();
  if (!hasClientEnded) throw new Error('the server hung up');
}
