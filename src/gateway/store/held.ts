import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { isMissing } from '../../base/read-text.js';
import { writeWhole } from '../../base/write-file.js';
import type { Held, Part } from '../../model/held.js';
import { gatewayFolder, PRIVATE_FILE, PRIVATE_FOLDER, serverFolder } from './folder.js';

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
const MOST_FILES_OF_A_KIND = 100;

/** One file has all that is held of a listing, so that a newer listing replaces it. A message or a route has its own. */
function fileOf(server: string, key: string): string {
  return path.join(serverFolder(server), 'held', `${key}.json`);
}

const kindOf = ({ reason }: Held): string => (reason === 'route' ? 'route' : 'message');
const keyOf = (held: Held): string => held.part ?? `${kindOf(held)}-${held.digest}`;

/** Other gateways and `approve` remove files at any moment. */
function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error) => (isMissing(error) ? undefined : Promise.reject(error)));
}

async function read(file: string): Promise<Held[]> {
  // A power cut can leave a file empty. What it had is held, and written, again when it comes again.
  return JSON.parse((await unlessMissing(readFile(file, 'utf8'))) || '[]');
}

async function write(file: string, held: readonly Held[]): Promise<void> {
  if (held.length === 0) return rm(file, { force: true });
  await mkdir(path.dirname(file), PRIVATE_FOLDER);
  await writeWhole(file, JSON.stringify(held), { ...PRIVATE_FILE, durable: false });
}

/** Deletes what has expired, and gives the other files, the newest first. */
async function unexpiredFiles(folder: string): Promise<string[]> {
  const files: { file: string; savedAt: number }[] = [];
  for (const name of (await unlessMissing(readdir(folder))) ?? []) {
    const file = path.join(folder, name);
    const savedAt = (await unlessMissing(stat(file)))?.mtimeMs ?? Date.now();
    if (Date.now() - savedAt > KEPT_MS) await rm(file, { force: true });
    else if (name.endsWith('.json')) files.push({ file, savedAt });
  }
  return files.sort((a, b) => b.savedAt - a.savedAt).map(({ file }) => file);
}

export function saveListing(server: string, part: Part, held: readonly Held[]): Promise<void> {
  return write(fileOf(server, part), held);
}

export async function saveOne(held: Held): Promise<void> {
  const file = fileOf(held.server, keyOf(held));
  await write(file, [held]);
  const files = await unexpiredFiles(path.dirname(file));
  const ofItsKind = files.filter((other) => path.basename(other).startsWith(`${kindOf(held)}-`));
  for (const old of ofItsKind.slice(MOST_FILES_OF_A_KIND)) await rm(old, { force: true });
}

export async function forget(held: Held): Promise<void> {
  const file = fileOf(held.server, keyOf(held));
  await write(
    file,
    (await read(file)).filter(({ digest }) => digest !== held.digest),
  );
}

/** Also deletes what has expired, for every server. */
export async function heldFiles(): Promise<string[]> {
  const servers = (await unlessMissing(readdir(gatewayFolder()))) ?? [];
  return (await Promise.all(servers.map((name) => unexpiredFiles(path.join(gatewayFolder(), name, 'held'))))).flat();
}

export async function readHeld(): Promise<Held[]> {
  const held: Held[][] = [];
  for (const file of await heldFiles()) held.push(await read(file));
  return held.flat();
}
