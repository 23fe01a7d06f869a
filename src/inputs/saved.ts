import { isObject, type JsonObject } from '../base/object.js';
import { type Catalog, LISTS } from '../model/catalog.js';
import { maskStoredName } from '../secrets/describe-target.js';

export interface SavedCatalog {
  catalog: Catalog;
  /** Turns a pointer into the catalog into one into the document. */
  toDocument(pointer: string): string;
  /** Why it is known not to be whole. */
  problems: string[];
  /**
   * For a file that was merely found. `likely` has prose where a catalog has it, as has a list of products; `faint` has
   * only names, or something else under the name of one of our lists.
   */
  resemblance: 'sure' | 'likely' | 'faint';
  /** Its entry, when the document is an earlier report. */
  earlier?: JsonObject & { name: string };
}

const TOOL_MEMBERS = new Set(['name', 'title', 'description', 'annotations', 'parameters']);

function isCatalog(value: unknown): value is JsonObject {
  return (
    isObject(value) && (LISTS.some((list) => Array.isArray(value[list])) || typeof value.instructions === 'string')
  );
}

function hasAny(value: unknown, ...keys: string[]): value is JsonObject {
  return isObject(value) && keys.some((key) => key in value);
}

const isEntry = (value: unknown): boolean =>
  hasAny(value, 'inputSchema', 'input_schema', 'description', 'uri', 'uriTemplate');

function resemblanceOf(value: JsonObject): SavedCatalog['resemblance'] {
  const lists = LISTS.map((list) => value[list]).filter((entries) => Array.isArray(entries));
  if ('serverInfo' in value || lists.some((entries) => entries.some(isEntry))) return 'sure';
  if (typeof value.instructions !== 'string') return 'faint';
  return lists.some((entries) => entries.length === 0) ? 'sure' : 'likely';
}

function savedTools(tools: unknown[]): SavedCatalog[] {
  if (tools.length > 0 && !tools.some((tool) => isEntry(tool) || hasAny(tool, 'name'))) return [];
  const isDescribed = tools.some(isEntry);
  const isSure =
    tools.some((tool) => hasAny(tool, 'inputSchema', 'input_schema')) ||
    (isDescribed &&
      tools.every((tool) => hasAny(tool, 'name') && Object.keys(tool).every((key) => TOOL_MEMBERS.has(key))));
  const resemblance = isSure ? 'sure' : isDescribed ? 'likely' : 'faint';
  return [{ catalog: { tools }, problems: [], resemblance, toDocument: (pointer) => pointer.slice('/tools'.length) }];
}

function saved(value: JsonObject, prefix: string): SavedCatalog {
  const catalog: Catalog = { ...value };
  const problems = value.nextCursor ? ['it is one page of a longer list (it has a nextCursor)'] : [];
  for (const list of LISTS) {
    if (catalog[list] === null) catalog[list] = [];
    if (catalog[list] === undefined || Array.isArray(catalog[list])) continue;
    // Wrapped, so that its text is still judged.
    catalog[list] = [catalog[list]];
    problems.push(`its "${list}" is not an array`);
  }
  return { catalog, problems, resemblance: resemblanceOf(value), toDocument: (pointer) => prefix + pointer };
}

function serversOfReport(report: JsonObject, servers: unknown[]): SavedCatalog[] {
  if (report.version !== 1)
    throw new Error(`it is a report of version ${String(report.version)}; upgrade Atalaya to read it`);
  return servers.map((server, index) => {
    if (!isObject(server) || !isObject(server.catalog) || typeof server.name !== 'string') {
      throw new Error(`its server number ${index + 1} has no name or no catalog`);
    }
    const earlier = { ...server, name: maskStoredName(server.name) };
    return { ...saved(server.catalog, `/servers/${index}/catalog`), resemblance: 'sure', earlier };
  });
}

export function isReport(document: unknown): document is JsonObject & { servers: unknown[]; findings: unknown[] } {
  return hasAny(document, 'version') && Array.isArray(document.servers) && Array.isArray(document.findings);
}

/** The catalogs in a parsed file, in any of the saved forms; none when it is something else. */
export function savedCatalogs(document: unknown): SavedCatalog[] {
  if (Array.isArray(document)) return savedTools(document);
  if (!isObject(document)) return [];
  // The whole document is judged, so a report or a response within a catalog hides nothing.
  if (isCatalog(document as unknown)) return [saved(document, '')];
  return [
    ...(isCatalog(document.result) ? [saved(document.result, '/result')] : []),
    ...(isReport(document) ? serversOfReport(document, document.servers) : []),
  ];
}

/** Why a document that was meant to be a catalog is none. */
export function whyNoCatalog(document: unknown): string {
  if (hasAny(document, 'jsonrpc') && isObject(document.error))
    return `it is an error response: ${String(document.error.message)}`;
  return 'it is not a saved catalog (an object with a "tools" array, an array of tools, a tools/list response or a report), and names no server';
}
