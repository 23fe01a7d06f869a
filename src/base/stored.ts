import type { z } from 'zod';
import { parseJson } from './json.js';
import { cutBelowDepth, MAX_DEPTH } from './limits.js';
import { isObject } from './object.js';
import { readText } from './read-text.js';
import { parseWith } from './schema-problem.js';

/** Our own files wrap a catalog in a few levels. */
const DEEPEST = MAX_DEPTH + 10;

/** Reads one of our own versioned files. An error names the member that is wrong. */
export async function readStored<T>(file: string, schema: z.ZodType<T>, newestVersion = 1): Promise<T> {
  const document = await parseJson(await readText(file, { allowPipe: true }));
  if (cutBelowDepth(document, DEEPEST)) throw new Error(`it is nested deeper than the limit of ${MAX_DEPTH} levels`);
  if (isObject(document) && typeof document.version === 'number' && document.version > newestVersion) {
    throw new Error(`it has format version ${document.version}; upgrade Atalaya to read it`);
  }
  const parsed = parseWith(schema, document);
  if (parsed.problem !== undefined) throw new Error(parsed.problem);
  return parsed.data;
}
