import { createReadStream, readFileSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { codeOf, messageOf } from './errors.js';
import { MAX_BYTES, TOO_LARGE } from './limits.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such file or folder',
  EACCES: 'permission to read it was denied',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it is larger than the system allows',
  EROFS: 'the file system is read-only',
  EISDIR: 'it is a folder, not a file',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
};

/** Why a file could not be read or written, as a clause. */
export function fileProblem(error: unknown): string {
  return CAUSES[String(codeOf(error))] ?? messageOf(error);
}

export function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
}

export function decodeText(bytes: Uint8Array): string {
  if (bytes.length > MAX_BYTES) throw new Error(`it ${TOO_LARGE}`);
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
}

/** `allowPipe` is for a path that the user typed, such as /dev/stdin. One that we merely found could block for ever. */
export async function readText(file: string, { allowPipe = false } = {}): Promise<string> {
  const stats = statSync(file);
  if (stats.size > MAX_BYTES) throw new Error(`it ${TOO_LARGE}`);
  if (stats.isFile() || stats.isDirectory()) return decodeText(readFileSync(file));
  if (!allowPipe) throw new Error('it is not a regular file');
  return decodeText(await buffer(createReadStream(file, { end: MAX_BYTES })));
}
