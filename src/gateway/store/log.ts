import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { stringifyLine } from '../../base/json.js';
import { isMissing } from '../../base/read-text.js';
import { writeError } from '../../base/write-file.js';
import type { LogEntry } from '../../model/held.js';
import { gatewayFolder, PRIVATE_FILE, PRIVATE_FOLDER } from './folder.js';

/** A full log becomes FILE.1, in place of the one before. */
const LARGEST_LOG = 4 * 1024 * 1024;
const BATCH_MS = 50;
const LONGEST_LINE = 2_048;

export function logFile(): string {
  return path.join(gatewayFolder(), 'log.jsonl');
}

/** Opens the file for each batch, because another gateway may have moved it aside. */
function append(file: string, lines: string): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.size > LARGEST_LOG) renameSync(file, `${file}.1`);
  else if (!stats && file === logFile()) mkdirSync(path.dirname(file), PRIVATE_FOLDER);
  appendFileSync(file, lines, PRIVATE_FILE);
}

/** Writes one line of JSON for each entry. A log that cannot be written is told of once, and stops nothing. */
export function createLog(file: string, warn: (message: string) => void): (entry: object) => void {
  let waiting = '';
  let hasFailed = false;
  function flush(): void {
    try {
      if (waiting) append(file, waiting);
    } catch (error) {
      if (!hasFailed) warn(writeError(file, error).message);
      hasFailed = true;
    }
    waiting = '';
  }
  // Ahead of the listener that ends this process with the server's signal.
  process.prependListener('exit', flush);
  return (entry) => {
    if (!waiting) setTimeout(flush, BATCH_MS).unref();
    waiting += `${stringifyLine({ time: new Date().toISOString(), ...entry })}\n`;
  };
}

async function lastLines(file: string, count: number): Promise<string[]> {
  const handle = await open(file).catch((error) => (isMissing(error) ? undefined : Promise.reject(error)));
  if (!handle) return [];
  try {
    const { size } = await handle.stat();
    const start = Math.max(0, size - count * LONGEST_LINE);
    const { buffer } = await handle.read(Buffer.alloc(size - start), 0, size - start, start);
    return buffer
      .toString()
      .split('\n')
      .slice(-count - 1);
  } finally {
    await handle.close();
  }
}

function toEntries(line: string): LogEntry[] {
  try {
    const entry = JSON.parse(line);
    return typeof entry.server === 'string' && typeof entry.decision === 'string' ? [entry] : [];
  } catch {
    // Reading starts in the middle of a line, and a full disk can cut one.
    return [];
  }
}

/** The newest first. It reads only the end of the log, however long that is. */
export async function recentLog(count: number): Promise<LogEntry[]> {
  const newer = await lastLines(logFile(), count);
  const older = newer.length <= count ? await lastLines(`${logFile()}.1`, count) : [];
  return [...older, ...newer].flatMap(toEntries).slice(-count).reverse();
}
