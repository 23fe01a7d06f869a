// The gateway loads this at every start, so the lock's few members are checked without zod.
import { parseJson, stringifyJson } from '../base/json.js';
import { cutBelowDepth, MAX_BYTES, MAX_DEPTH } from '../base/limits.js';
import { isObject } from '../base/object.js';
import { fileProblem, isMissing, readText } from '../base/read-text.js';
import { type WriteOptions, writeError, writeWhole } from '../base/write-file.js';
import { type Catalog, LISTS } from '../model/catalog.js';
import { createMask, maskJson } from '../secrets/mask.js';
import { withFileLock } from './file-lock.js';
import { EMPTY_LOCK, type Lock, type Pin } from './pin.js';

/** A lock wraps each catalog in a few levels. */
const DEEPEST = MAX_DEPTH + 10;

function wrongMember(pin: unknown): string | undefined {
  if (!isObject(pin) || typeof pin.name !== 'string') return 'name';
  const { client = '', launch = {}, unread = [], catalog } = pin;
  if (typeof client !== 'string') return 'client';
  if (!isObject(launch)) return 'launch';
  if (!Array.isArray(unread)) return 'unread';
  return isObject(catalog) && LISTS.every((list) => Array.isArray(catalog[list] ?? [])) ? undefined : 'catalog';
}

function checkLock(document: unknown): asserts document is { version: number; servers: Pin[] } {
  if (cutBelowDepth(document, DEEPEST)) throw new Error(`it is nested deeper than the limit of ${MAX_DEPTH} levels`);
  const { version, servers } = isObject(document) ? document : { version: undefined, servers: undefined };
  if (Number(version) > 2) throw new Error(`it has format version ${version}; upgrade Atalaya to read it`);
  if ((version !== 1 && version !== 2) || !Array.isArray(servers)) {
    throw new Error('it is not a lock file, which has a "version" and a "servers" array');
  }
  servers.forEach((pin, index) => {
    const member = wrongMember(pin);
    if (member) throw new Error(`servers.${index}.${member} is missing or of the wrong type`);
  });
}

/** Version 1 masked less, so a pin's name may hold a secret from its command line. */
async function fromVersion1(pins: Pin[]): Promise<Pin[]> {
  const { maskStoredName } = await import('../secrets/describe-target.js');
  const mask = createMask();
  return pins.map((pin) => ({
    ...pin,
    name: maskStoredName(pin.name),
    catalog: maskJson(pin.catalog, mask) as Catalog,
  }));
}

/** Rejects when the file is missing too. `allowPipe` is for a path that the user typed. */
export async function readLock(file: string, { allowPipe = false } = {}): Promise<Lock> {
  const document = await parseJson(await readText(file, { allowPipe }));
  checkLock(document);
  const servers = document.version === 1 ? await fromVersion1(document.servers) : document.servers;
  return { ...document, version: 2, servers };
}

/** The lock that a change would start from. */
export function readLockOrEmpty(file: string): Promise<Lock> {
  return readLock(file).catch((error) => {
    if (isMissing(error)) return EMPTY_LOCK;
    throw new Error(`${file} was left as it is, because ${fileProblem(error)}. Repair or delete it`);
  });
}

function readableText(file: string, lock: Lock): string {
  const text = stringifyJson(lock);
  try {
    if (Buffer.byteLength(text) > MAX_BYTES)
      throw new Error('it would pass the limit of 64 MiB. Use several lock files');
    checkLock(JSON.parse(text));
    return text;
  } catch (error) {
    throw writeError(file, error);
  }
}

/**
 * Reads, changes and replaces a lock while no other process may. It writes all or nothing, and nothing when `change`
 * returns the lock that it was given.
 */
export function updateLock(file: string, change: (lock: Lock) => Lock, options?: WriteOptions): Promise<Lock> {
  return withFileLock(file, async () => {
    const old = await readLockOrEmpty(file);
    const changed = change(old);
    if (changed !== old) await writeWhole(file, readableText(file, changed), options);
    return changed;
  });
}
