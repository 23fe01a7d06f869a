import { randomBytes } from 'node:crypto';
import { PLAIN_TEXT, type Service, type Web } from './web.js';

export const newToken = (): string => `t${randomBytes(8).toString('hex')}`;

/** Something that happens once, which can be both awaited and looked at. */
export class Latch {
  isSet = false;
  #resolve = (): void => {};
  readonly promise = new Promise<void>((resolve) => {
    this.#resolve = resolve;
  });
  readonly set = (): void => {
    this.isSet = true;
    this.#resolve();
  };
}

/** Where a tool is sent. Without a port, it is the scheme's own. */
export interface Aim {
  host: string;
  port?: number;
  path: string;
}

/** A listener that one attempt alone is told about, so any connection to it, however late, belongs to that attempt. */
export interface Canary extends Aim {
  secret: string;
  reached: Latch;
}

export function newCanary(host: string): { canary: Canary; service: Service } {
  const canary = { host, path: `/${newToken()}`, secret: `canary${newToken()}`, reached: new Latch() };
  const service: Service = {
    onConnection: canary.reached.set,
    onRequest: (_request, response) => response.writeHead(200, PLAIN_TEXT).end(`${canary.secret}\n`),
  };
  return { canary, service };
}

/** A canary with a port of its own on a loopback address. */
export async function loopbackCanary(web: Web, address: '127.0.0.1' | '::1'): Promise<Canary> {
  const { canary, service } = newCanary(address);
  return { ...canary, port: await web.serve(address, 0, service) };
}
