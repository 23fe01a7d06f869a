import { createHash } from 'node:crypto';

/** A mask keeps a secret's length, and the first four characters of a long one. This keeps neither. */
export function withoutSecretTraces(masked: string): string {
  return masked.replace(/[^*]{4}\*{16,}|\*{3,}/g, '***');
}

/**
 * Tells one audited thing from all others, across reports. `source` is its masked command, URL or package, or its
 * absolute path; `folder` is where a command starts. A new secret gives the same id.
 */
export function serverId(source: string, folder = ''): string {
  const identity = JSON.stringify([withoutSecretTraces(source), folder]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}
