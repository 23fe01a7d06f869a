import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, unlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { dataFolder } from '../base/data-folder.js';
import type { Mount } from './files/mounts.js';
import { entriesOf, entryAt, homeFolders, isInside, upFrom } from './files/paths.js';

const UNUSED_FOR_MS = 30 * 86_400_000;

const digest = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/** The folder that holds a server's home and packages under `run`. */
export function keptStore(label: string, identity: unknown): string {
  return path.join(dataFolder(), 'homes', `${label.replace(/[^\w-]+/g, '-').slice(0, 40)}-${digest(identity)}`);
}

/** The folder that holds a package for audits and probes. Those that go unused for 30 days are removed. */
export function packageStore(identity: unknown): string {
  const all = path.join(dataFolder(), 'packages');
  const store = path.join(all, digest(identity));
  mkdirSync(store, { recursive: true, mode: 0o700 });
  utimesSync(store, new Date(), new Date());
  for (const other of entriesOf(all).map(({ name }) => path.join(all, name))) {
    if (Date.now() - (entryAt(other)?.mtimeMs ?? Date.now()) > UNUSED_FOR_MS)
      rmSync(other, { recursive: true, force: true });
  }
  return store;
}

/** bubblewrap makes mount points in the kept home, and would follow a link that the server left on the way to one. */
export function readyHome(kept: string, mounts: Mount[]): void {
  const [home] = homeFolders();
  mkdirSync(kept, { recursive: true, mode: 0o700 });
  for (const mount of mounts.filter((other) => other.path !== home && isInside(other.path, home))) {
    const steps = upFrom(mount.path.slice(home.length)).reverse();
    const link = steps.map((step) => path.join(kept, step)).find((file) => entryAt(file)?.isSymbolicLink());
    if (link) unlinkSync(link);
  }
}
