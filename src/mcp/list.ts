import { withDeadline } from '../base/deadline.js';
import { codeOf } from '../base/errors.js';
import { cutBelowDepth, MAX_BYTES, TOO_DEEP, TOO_LARGE } from '../base/limits.js';
import { type Catalog, LISTS, type ListName } from '../model/catalog.js';
import { MAX_PAGES, MAX_TOOLS, TOO_MANY_TOOLS, trimToLimits } from '../model/catalog-limits.js';
import { type Connection, causeOf } from './connect.js';
import { ANY_RESULT, NO_SDK_TIMEOUT } from './requests.js';

const METHOD_NOT_FOUND = -32601;

/** A server need not answer for a list that it did not announce, and some never do. */
const UNANNOUNCED_WAIT_MS = 2_000;

const REQUESTS = {
  tools: { method: 'tools/list', capability: 'tools' },
  prompts: { method: 'prompts/list', capability: 'prompts' },
  resources: { method: 'resources/list', capability: 'resources' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources' },
} as const;

export interface Listed {
  /** All that was read, also before a fault. */
  catalog: Catalog;
  /** Why it is not whole; `connection.explain` words them. */
  errors: unknown[];
}

export interface ListOptions {
  signal?: AbortSignal | undefined;
  onPage?: (catalog: Catalog) => void;
}

/** Reads the instructions and every page of every list. It calls no tool and reads no resource. */
export async function listCatalog(connection: Connection, options: ListOptions = {}): Promise<Listed> {
  const { client } = connection;
  const stop = AbortSignal.any([connection.broken, ...(options.signal ? [options.signal] : [])]);
  const [serverInfo, instructions] = [client.getServerVersion(), client.getInstructions()];
  const lists: Record<ListName, unknown[]> = { tools: [], prompts: [], resources: [], resourceTemplates: [] };
  const catalog: Catalog = { ...(serverInfo && { serverInfo }), ...(instructions && { instructions }), ...lists };
  const errors: unknown[] = [];
  let size = 0;

  async function readPages(list: ListName, signal: AbortSignal): Promise<void> {
    const { method } = REQUESTS[list];
    const cursors = new Set<unknown>();
    for (let cursor: unknown; ; cursors.add(cursor)) {
      if (cursors.size >= MAX_PAGES) throw new Error('it has more than the limit of 1,000 pages');
      const request = cursors.size === 0 ? { method } : { method, params: { cursor } };
      const page = await client.request(request, ANY_RESULT, { signal, timeout: NO_SDK_TIMEOUT });
      if (cutBelowDepth(page)) errors.push(`${method}: its answer ${TOO_DEEP}`);
      // Go servers send null for an empty list.
      const entries = page[list] === null ? [] : page[list];
      if (!Array.isArray(entries)) throw new Error(`its answer has no "${list}" array`);
      size += JSON.stringify(entries).length;
      if (size > MAX_BYTES) throw new Error(`all that it lists ${TOO_LARGE}`);
      for (const entry of entries) lists[list].push(entry);
      if (lists.tools.splice(MAX_TOOLS).length > 0) throw new Error(`it ${TOO_MANY_TOOLS}`);
      options.onPage?.(catalog);
      cursor = page.nextCursor;
      if (cursor === undefined || cursor === null || cursor === '') return;
      if (cursors.has(cursor)) throw new Error('its cursor repeats, so the list would never end');
    }
  }

  async function read(list: ListName, signal: AbortSignal, isAnnounced: boolean): Promise<void> {
    try {
      await readPages(list, signal);
    } catch (error) {
      const lacksIt = lists[list].length === 0 && (!isAnnounced || codeOf(error) === METHOD_NOT_FOUND);
      if (!lacksIt) errors.push(signal.aborted ? signal.reason : `${REQUESTS[list].method}: ${causeOf(error)}`);
    }
  }

  // Tools come first and alone: they matter most, and a fragile server may not survive the other requests.
  const announced = LISTS.filter((list) => client.getServerCapabilities()?.[REQUESTS[list].capability]);
  for (const list of announced) await read(list, stop, true);
  if (announced.length === 0) await read('tools', stop, true);
  // Some clients ask for every list, so a server could reach them through one that it did not announce.
  const others = LISTS.filter((list) => !announced.includes(list) && (list !== 'tools' || announced.length > 0));
  await withDeadline(UNANNOUNCED_WAIT_MS, 'it was too slow with a list that it did not announce', stop, (signal) =>
    Promise.all(others.map((list) => read(list, signal, false))),
  );
  return { catalog, errors: [...errors, ...trimToLimits(catalog)] };
}
