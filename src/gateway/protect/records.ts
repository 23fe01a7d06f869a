// What `protect` keeps in the data folder: which server has each name, and how to take each edit back.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { dataFolder } from '../../base/data-folder.js';
import { writeWhole } from '../../base/write-file.js';
import { digestOf, PRIVATE_FILE, PRIVATE_FOLDER } from '../store/folder.js';
import type { Config, Entry } from './configs.js';
import type { Edit } from './editor.js';

const CIPHER = 'aes-256-gcm';
const IV_BYTES = 12;
const TAG_BYTES = 16;

const fileOf = (kind: 'name' | 'undo', key: string): string =>
  path.join(dataFolder(), 'protect', `${kind}-${digestOf(key).slice(0, 32)}`);

function read(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

/** Equal for one server in two clients' configs, wrapped or not. */
function identityOf({ server: { source, transport, launch, headers, project, location }, written }: Entry): string {
  const folder = project ?? (written.isPersonal ? undefined : path.dirname(location.file));
  return digestOf(transport === 'stdio' ? [source, launch.env, launch.cwd, folder] : [source, headers]);
}

/** Pins and a sandbox's home are kept by name, so two different servers must not share one. */
export function createNamer(configs: readonly Config[]): (entry: Entry) => string {
  const owners = new Map<string, string>();
  for (const entry of configs.flatMap(({ entries }) => entries)) {
    const name = entry.server.protection?.name;
    if (name !== undefined) owners.set(name, identityOf(entry));
  }
  return (entry) => {
    const identity = identityOf(entry);
    // A client would take these for a placeholder.
    const own = entry.server.name.replace(/[$%{}\p{C}]/gu, '_') || 'server';
    for (let count = 0; ; count++) {
      const name = count === 0 ? own : `${own}-${entry.server.client}${count > 1 ? `-${count}` : ''}`;
      // An entry gets its own name back, with its pins and its home, also after the user has edited it.
      const [recorded = identity, holder] = read(fileOf('name', name))?.toString().split(' ') ?? [];
      if ((owners.get(name) ?? (holder === entry.id ? identity : recorded)) !== identity) continue;
      owners.set(name, identity);
      return name;
    }
  };
}

/** The old text may hold secrets, so its key is the wrapped text: it is of use only while that is unchanged. */
const keyOf = (wrappedText: string): Buffer => createHash('sha256').update(wrappedText).digest();

/** The edits count from the start of the wrapped text. */
export async function remember(wrapped: Entry, wrappedText: string, undo: Edit[]): Promise<void> {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, keyOf(wrappedText), iv);
  const sealed = Buffer.concat([iv, cipher.update(JSON.stringify(undo)), cipher.final(), cipher.getAuthTag()]);
  await mkdir(path.dirname(fileOf('undo', wrapped.id)), PRIVATE_FOLDER);
  await writeWhole(fileOf('undo', wrapped.id), sealed, PRIVATE_FILE);
  await writeWhole(
    fileOf('name', wrapped.server.protection?.name ?? ''),
    `${identityOf(wrapped)} ${wrapped.id}`,
    PRIVATE_FILE,
  );
}

/** Undefined when the entry's text is no longer what `protect` wrote. */
export function recall(wrapped: Entry, wrappedText: string): Edit[] | undefined {
  const sealed = read(fileOf('undo', wrapped.id)) ?? Buffer.alloc(0);
  try {
    const decipher = createDecipheriv(CIPHER, keyOf(wrappedText), sealed.subarray(0, IV_BYTES));
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    return JSON.parse(
      Buffer.concat([decipher.update(sealed.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString(),
    );
  } catch {
    return undefined;
  }
}

/** The name stays taken, since its pins and its home stay too. */
export async function forget(wrapped: Entry): Promise<void> {
  await rm(fileOf('undo', wrapped.id), { force: true });
}
