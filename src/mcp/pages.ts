import { codeOf } from '../base/errors.js';
import { cutBelowDepth, MAX_BYTES, TOO_DEEP, TOO_LARGE } from '../base/limits.js';
import type { JsonObject } from '../base/object.js';
import { MAX_PAGES } from '../model/catalog-limits.js';

export const METHOD_NOT_FOUND = -32601;

/** How each list is asked for, and the capability that announces it. */
export const LIST_REQUESTS = {
  tools: { method: 'tools/list', capability: 'tools' },
  prompts: { method: 'prompts/list', capability: 'prompts' },
  resources: { method: 'resources/list', capability: 'resources' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources' },
} as const;

/** Gives a request's result. A JSON-RPC error rejects with its numeric `code`. */
export type SendRequest = (method: string, params: JsonObject | undefined, signal?: AbortSignal) => Promise<JsonObject>;

/** Asks one server for its lists, within one limit of size for all of them. */
export class PageReader {
  /** Faults that did not stop the reading. */
  readonly problems = new Set<string>();
  readonly #send: SendRequest;
  /** By method, every entry that was given out, as JSON. */
  readonly #known = new Map<string, Set<string>>();
  #size = 0;

  constructor(send: SendRequest) {
    this.#send = send;
  }

  async request(method: string, params: JsonObject | undefined, signal?: AbortSignal): Promise<JsonObject> {
    const result = await this.#send(method, params, signal);
    if (cutBelowDepth(result)) this.problems.add(`${method}: its answer ${TOO_DEEP}`);
    return result;
  }

  /** Counts text that is kept. */
  spend(characters: number): void {
    this.#size += characters;
    if (this.#size > MAX_BYTES) throw new RangeError(`all that it lists ${TOO_LARGE}`);
  }

  /**
   * Yields, for each page, the entries that no earlier page or listing had. Some servers send "" or one fixed cursor
   * for "no more", and others for "more", so only a page that repeats its cursor and brings nothing new ends the list.
   */
  async *newEntries(method: string, member: string, signal?: AbortSignal): AsyncGenerator<unknown[]> {
    const known = this.#known.get(method) ?? new Set<string>();
    this.#known.set(method, known);
    const inThisListing = new Set<string>();
    let params: { cursor: unknown } | undefined;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const page = await this.request(method, params, signal).catch((error) => {
        const refusesEmptyCursor = params?.cursor === '' && typeof codeOf(error) === 'number';
        return refusesEmptyCursor ? ({ [member]: [] } as JsonObject) : Promise.reject(error);
      });
      // Go servers send null for an empty list.
      const entries = page[member] === null ? [] : page[member];
      if (!Array.isArray(entries)) throw new Error(`its answer has no "${member}" array`);
      const texts = entries.map((entry) => JSON.stringify(entry));
      const fresh = entries.filter((_, index) => !known.has(texts[index] as string));
      const countBefore = inThisListing.size;
      for (const text of texts) {
        if (!known.has(text)) this.spend(text.length);
        inThisListing.add(text);
      }
      for (const text of texts) known.add(text);
      yield fresh;
      const cursor = page.nextCursor ?? undefined;
      if (cursor === undefined || (cursor === params?.cursor && inThisListing.size === countBefore)) return;
      params = { cursor };
    }
    throw new RangeError('it has more than the limit of 1,000 pages');
  }
}
