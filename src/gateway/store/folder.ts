import { createHash } from 'node:crypto';
import path from 'node:path';
import { dataFolder } from '../../base/data-folder.js';

/** What the gateway keeps can quote a user's data, so nobody else may read it. */
export const PRIVATE_FILE = { mode: 0o600 } as const;
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

export function gatewayFolder(): string {
  return path.join(dataFolder(), 'gateway');
}

/** A name can hold any character, so it is never part of a path. */
export function serverFolder(server: string): string {
  return path.join(gatewayFolder(), digestOf(server).slice(0, 32));
}
