import type { IncomingMessage } from 'node:http';

const HOP_BY_HOP = new Set([
  ...['connection', 'keep-alive', 'te', 'trailer', 'transfer-encoding', 'upgrade'],
  ...['proxy-connection', 'proxy-authenticate', 'proxy-authorization'],
]);

/** Visits the headers that a proxy passes on, in their order and letter case. */
export function forEachEndToEnd(
  { rawHeaders, headers }: IncomingMessage,
  visit: (name: string, value: string, lowerName: string) => void,
): void {
  const { connection = 'close' } = headers;
  const isPlain = connection === 'keep-alive' || connection === 'close';
  const named = isPlain ? undefined : new Set(connection.toLowerCase().split(/\s*,\s*/));
  // Without its length, a body would be read as the next message.
  named?.delete('content-length');
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index] as string;
    const lowerName = name.toLowerCase();
    if (!HOP_BY_HOP.has(lowerName) && !named?.has(lowerName)) visit(name, rawHeaders[index + 1] as string, lowerName);
  }
}

/** Node undoes chunking alone. Passing on a body in another transfer coding without its header would corrupt it. */
export function hasForeignCoding({ headers }: IncomingMessage): boolean {
  const coding = headers['transfer-encoding'];
  return coding !== undefined && coding.toLowerCase() !== 'chunked';
}
