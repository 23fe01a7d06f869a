import { readFileSync, statSync } from 'node:fs';
import { MAX_BYTES } from '../../base/limits.js';
import { decodeText } from '../../base/read-text.js';
import { parseJson } from './syntax/json.js';
import type { Node } from './syntax/node.js';

/** One of a client's own JSON files. Undefined when it cannot be read, since the client then passes it over too. */
export function settingsIn(file: string): Node | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_BYTES ? parseJson(decodeText(readFileSync(file))) : undefined;
  } catch {
    return undefined;
  }
}
