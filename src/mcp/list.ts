import { withDeadline } from '../base/deadline.js';
import { codeOf } from '../base/errors.js';
import { type Catalog, LISTS, type ListName } from '../model/catalog.js';
import { MAX_TOOLS, TOO_MANY_TOOLS, trimToLimits } from '../model/catalog-limits.js';
import { type Connection, causeOf } from './connect.js';
import { LIST_REQUESTS, METHOD_NOT_FOUND, PageReader } from './pages.js';
import { ANY_RESULT, NO_SDK_TIMEOUT } from './requests.js';
import { readSkills, type ServedSkill, SKILLS_EXTENSION } from './skills.js';

/** A server need not answer for a list that it did not announce, and some never do. */
const UNANNOUNCED_WAIT_SECONDS = 5;
const MOST_LISTINGS = 10;

export interface Listed {
  /** All that was read, also before a fault. Where a list changed, it has the entries of each version. */
  catalog: Catalog;
  /** Why it is not whole; `connection.explain` words them. */
  errors: unknown[];
  /** The lists that it neither announced nor answered. */
  notes: string[];
  skills: ServedSkill[];
}

export interface ListOptions {
  signal?: AbortSignal | undefined;
  onPage?: ((catalog: Catalog) => void) | undefined;
  /** Also read the files of the skills that it announces. */
  skills?: boolean;
}

/** Reads the instructions and every page of every list. It calls no tool, and reads no resource but skills. */
export async function listCatalog(connection: Connection, options: ListOptions = {}): Promise<Listed> {
  const { client } = connection;
  const stop = AbortSignal.any([connection.broken, ...(options.signal ? [options.signal] : [])]);
  const [serverInfo, instructions] = [client.getServerVersion(), client.getInstructions()];
  const lists: Record<ListName, unknown[]> = { tools: [], prompts: [], resources: [], resourceTemplates: [] };
  const catalog: Catalog = { ...(serverInfo && { serverInfo }), ...(instructions && { instructions }), ...lists };
  const reader = new PageReader((method, params, signal) =>
    client.request({ method, ...(params && { params }) }, ANY_RESULT, { signal, timeout: NO_SDK_TIMEOUT }),
  );
  const errors: unknown[] = [];
  const notes = new Set<string>();

  const capabilityOf = (list: ListName): { listChanged?: boolean } | undefined =>
    client.getServerCapabilities()?.[LIST_REQUESTS[list].capability];
  const announced = LISTS.some(capabilityOf) ? LISTS.filter(capabilityOf) : ['tools' as const];
  const changed = new Set<ListName>();
  client.fallbackNotificationHandler = async ({ method }) => {
    for (const list of LISTS)
      if (method === `notifications/${LIST_REQUESTS[list].capability}/list_changed`) changed.add(list);
  };

  async function read(list: ListName, signal: AbortSignal): Promise<void> {
    const { method } = LIST_REQUESTS[list];
    changed.delete(list);
    try {
      for await (const entries of reader.newEntries(method, list, signal)) {
        for (const entry of entries) lists[list].push(entry);
        if (lists.tools.splice(MAX_TOOLS).length > 0) throw new RangeError(`it ${TOO_MANY_TOOLS}`);
        options.onPage?.(catalog);
      }
    } catch (error) {
      const mayLackIt = !announced.includes(list) || codeOf(error) === METHOD_NOT_FOUND;
      if (!mayLackIt || lists[list].length > 0 || error instanceof RangeError) {
        errors.push(signal.aborted ? signal.reason : `${method}: ${causeOf(error)}`);
      } else if (signal.aborted && !(stop.aborted && errors.length > 0)) {
        const when = stop.aborted ? 'before the connection ended' : `within ${UNANNOUNCED_WAIT_SECONDS} s`;
        notes.add(`${method} was not read: the server does not announce it, and did not answer it ${when}`);
      }
    }
  }

  async function readAll(wanted: readonly ListName[]): Promise<void> {
    // Tools come first and alone: they matter most, and a fragile server may not survive the other requests.
    for (const list of wanted) if (announced.includes(list)) await read(list, stop);
    // Some clients ask for every list, so a server could reach them through one that it did not announce.
    const others = wanted.filter((list) => !announced.includes(list));
    const tooSlow = 'it was too slow with a list that it did not announce';
    await withDeadline(UNANNOUNCED_WAIT_SECONDS * 1000, tooSlow, stop, (signal) =>
      Promise.all(others.map((list) => read(list, signal))),
    );
  }

  await readAll(LISTS);
  // Over HTTP a notification can miss us, and from 2026-07-28 it goes to subscribers only.
  const mayMissNotifications = connection.transport === 'http' || client.getDiscoverResult() !== undefined;
  for (const list of LISTS) if (mayMissNotifications && capabilityOf(list)?.listChanged) changed.add(list);
  const countEntries = (): number => LISTS.reduce((sum, list) => sum + lists[list].length, 0);
  for (let listings = 1; changed.size > 0 && errors.length === 0; listings++) {
    const before = countEntries();
    if (listings === MOST_LISTINGS) errors.push(`its lists were still changing after ${MOST_LISTINGS} readings`);
    else await readAll(LISTS.filter((list) => changed.has(list)));
    // Some servers announce a change with every answer.
    if (countEntries() === before && listings > 1) break;
  }
  const hasSkills = options.skills && client.getServerCapabilities()?.extensions?.[SKILLS_EXTENSION] !== undefined;
  const skills = hasSkills ? await readSkills(reader, stop, (error) => errors.push(error)) : [];
  return { catalog, errors: [...reader.problems, ...errors, ...trimToLimits(catalog)], notes: [...notes], skills };
}
