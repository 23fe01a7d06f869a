import { randomBytes } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { mkdir, readdir, unlink } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import { messageOf } from '../../base/errors.js';
import { stringifyJson } from '../../base/json.js';
import { MAX_BYTES, TOO_LARGE } from '../../base/limits.js';
import { fileProblem, isMissing } from '../../base/read-text.js';
import { parseWith } from '../../base/schema-problem.js';
import { readStored } from '../../base/stored.js';
import { writeWhole } from '../../base/write-file.js';
import { type Report, reportSchema } from '../../model/report.js';
import type { AuditSummary, DamagedFile, HistoryListing, OpenedAudit } from '../protocol.js';
import { type IndexEntry, readIndex, writeIndex } from './index-file.js';
import { summarise } from './summarise.js';

/** An id is a file's name without `.json`. */
const isId = (id: string): boolean => /^[^./\\:\0][^/\\\0]*$/.test(id);

export class DamagedError extends Error {}

export class NoSuchAuditError extends Error {
  override message = 'this audit is not in the history. It may have been deleted';
}

function stampOf(file: string): string {
  const { size, mtimeMs, ctimeMs } = statSync(file);
  return `${size} ${mtimeMs} ${ctimeMs}`;
}

function isStrictJson(file: string): boolean {
  try {
    JSON.parse(readFileSync(file, 'utf8'));
    return true;
  } catch {
    return false;
  }
}

/** Every audit, as one JSON report a file. Several processes may share the folder. */
export class History {
  readonly folder: string;
  readonly #indexFile: string;
  #index: Map<string, IndexEntry> | undefined;
  readonly #unsaved = new Map<string, OpenedAudit>();
  readonly #oneAtATime = pLimit(1);

  constructor(dataFolder: string) {
    this.folder = path.resolve(dataFolder, 'history');
    this.#indexFile = path.resolve(dataFolder, 'history.index');
  }

  async createFolder(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
  }

  #fileOf(id: string): string {
    return path.join(this.folder, `${id}.json`);
  }

  /** Gives the new id. */
  async add(made: Report): Promise<string> {
    const { createdAt = new Date().toISOString() } = made;
    const id = `${createdAt.replace(/[-:]|\.\d+/g, '')}-${randomBytes(4).toString('hex')}`;
    await this.replace(id, { ...made, createdAt });
    return id;
  }

  /** A report that cannot be written stays in memory, so that it can still be read and exported. */
  async replace(id: string, report: Report): Promise<void> {
    try {
      const bytes = Buffer.from(stringifyJson(report));
      if (bytes.length > MAX_BYTES) throw new Error(`its report ${TOO_LARGE}`);
      await this.createFolder();
      await writeWhole(this.#fileOf(id), bytes, { mode: 0o600 });
      this.#unsaved.delete(id);
    } catch (error) {
      this.#unsaved.set(id, { summary: summarise(id, report, new Date()), report, unsaved: messageOf(error) });
    }
  }

  async #read(id: string): Promise<OpenedAudit> {
    const file = this.#fileOf(id);
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    // The schema's own result would reorder the members, and an export must be byte for byte the CLI's.
    const report = await readStored(file, z.custom<Report>());
    const { problem } = parseWith(reportSchema, report);
    if (problem) throw new Error(`it is not an Atalaya report (${problem}). To audit a catalog, drop it on this page`);
    return { summary: summarise(id, report, stats.mtime), report };
  }

  async open(id: string): Promise<OpenedAudit> {
    if (!isId(id)) throw new NoSuchAuditError();
    try {
      return this.#unsaved.get(id) ?? (await this.#read(id));
    } catch (error) {
      if (isMissing(error)) throw new NoSuchAuditError();
      throw new DamagedError(`${this.#fileOf(id)} cannot be opened: ${fileProblem(error)}`);
    }
  }

  /**
   * What `open` gives, as JSON, if the index vouches for the file. Sending its bytes as they are saves parsing,
   * checking and writing out a large report again.
   */
  openUnparsed(id: string): Buffer<ArrayBuffer> | undefined {
    const entry = this.#index?.get(id);
    if (!entry?.isStrictJson || this.#unsaved.has(id)) return undefined;
    try {
      const bytes = readFileSync(this.#fileOf(id));
      if (stampOf(this.#fileOf(id)) !== entry.stamp) return undefined;
      return Buffer.concat([
        Buffer.from(`{"summary":${JSON.stringify(entry.summary)},"report":`),
        bytes,
        Buffer.from('}'),
      ]);
    } catch {
      // `open` names the cause.
      return undefined;
    }
  }

  async remove(id: string): Promise<void> {
    if (!isId(id)) throw new NoSuchAuditError();
    const wasUnsaved = this.#unsaved.delete(id);
    try {
      await unlink(this.#fileOf(id));
    } catch (error) {
      if (wasUnsaved) return;
      if (isMissing(error)) throw new NoSuchAuditError();
      throw new DamagedError(`${this.#fileOf(id)} was not deleted: ${fileProblem(error)}`);
    }
    // The index names its servers too.
    await this.list();
  }

  list(): Promise<HistoryListing> {
    return this.#oneAtATime(() => this.#scan());
  }

  async #scan(): Promise<HistoryListing> {
    const known = this.#index ?? new Map((await readIndex(this.#indexFile)).map((one) => [one.summary.id, one]));
    const names = await readdir(this.folder).catch((error) => (isMissing(error) ? [] : Promise.reject(error)));
    const index = new Map<string, IndexEntry>();
    const damaged: DamagedFile[] = [];
    for (const id of names.flatMap((name) => (name.endsWith('.json') ? [name.slice(0, -5)] : [])).filter(isId)) {
      try {
        const stamp = stampOf(this.#fileOf(id));
        const entry = known.get(id);
        if (entry?.stamp === stamp) index.set(id, entry);
        else {
          // Reading is synchronous, and other requests must not wait for a whole rebuild.
          await setImmediate();
          const { summary } = await this.#read(id);
          index.set(id, { stamp, summary, isStrictJson: isStrictJson(this.#fileOf(id)) });
        }
      } catch (error) {
        damaged.push({ id, file: this.#fileOf(id), problem: fileProblem(error) });
      }
    }
    this.#index = index;
    const hasChanged = index.size !== known.size || [...index].some(([id, entry]) => known.get(id) !== entry);
    if (hasChanged) await writeIndex(this.#indexFile, [...index.values()]);
    const audits = [...new Map([...index, ...this.#unsaved] as [string, { summary: AuditSummary }][]).values()].map(
      ({ summary }) => summary,
    );
    return { audits: withSharedKeys(audits.sort(newestFirst)), damaged };
  }
}

/** A report with no date comes from the first release, so it counts as older than the rest whenever it was copied. */
function newestFirst(a: AuditSummary, b: AuditSummary): number {
  const byDate = Number(a.createdAt < b.createdAt) - Number(a.createdAt > b.createdAt);
  return Number(a.isUndated ?? false) - Number(b.isUndated ?? false) || byDate;
}

/** Joins a server in reports that have no ids to the first later audit of the same target, so that its trend goes on. */
function withSharedKeys(audits: AuditSummary[]): AuditSummary[] {
  const identified = audits.flatMap(({ servers }) => servers).filter(({ key, sourceKey }) => key !== sourceKey);
  const keys = new Map(identified.map(({ key, sourceKey }) => [sourceKey, key]));
  return audits.map((audit) => ({
    ...audit,
    servers: audit.servers.map((server) => ({ ...server, key: keys.get(server.key) ?? server.key })),
  }));
}
