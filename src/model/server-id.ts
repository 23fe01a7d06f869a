import { createHash } from 'node:crypto';

/**
 * Tells one audited thing from all others, across reports. `source` is its masked command, URL or package, or its
 * absolute path; `folder` is where a command starts. A new secret, even of another length, gives the same id.
 */
export function serverId(source: string, folder = ''): string {
  const identity = JSON.stringify([source.replace(/\*{3,}/g, '*'), folder]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}
