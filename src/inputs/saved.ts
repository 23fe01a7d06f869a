import { isObject, type JsonObject } from '../base/object.js';
import { type Catalog, LISTS } from '../model/catalog.js';

export interface SavedCatalog {
  catalog: Catalog;
  /** Turns a pointer into the catalog into one into the document. */
  toDocument(pointer: string): string;
  /** Why it is known not to be whole. */
  problems: string[];
  /** Its entry, when the document is an earlier report. */
  earlier?: JsonObject & { name: string };
}

export const NOT_A_CATALOG =
  'it is not a saved catalog (an object with a "tools" array, an array of tools, a tools/list response or a report)';

/** With `strict`, for files that were merely found, an array of something else under one of our names does not count. */
function isCatalog(value: unknown, strict: boolean): value is JsonObject {
  if (!isObject(value)) return false;
  const lists = LISTS.map((list) => value[list]).filter((entries) => Array.isArray(entries));
  if (!strict) return lists.length > 0 || typeof value.instructions === 'string';
  return 'serverInfo' in value ? lists.length > 0 : lists.some((entries) => entries.some(isEntry));
}

function isEntry(value: unknown): boolean {
  return (
    isObject(value) && ['inputSchema', 'input_schema', 'description', 'uri', 'uriTemplate'].some((key) => key in value)
  );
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
  return { catalog, problems, toDocument: (pointer) => prefix + pointer };
}

function serversOfReport(report: JsonObject, servers: unknown[]): SavedCatalog[] {
  if (report.version !== 1)
    throw new Error(`it is a report of version ${String(report.version)}; upgrade Atalaya to read it`);
  return servers.map((server, index) => {
    if (!isObject(server) || !isObject(server.catalog) || typeof server.name !== 'string') {
      throw new Error(`its server number ${index + 1} has no name or no catalog`);
    }
    return { ...saved(server.catalog, `/servers/${index}/catalog`), earlier: { ...server, name: server.name } };
  });
}

/** The catalogs in a parsed file, in any of the saved forms; none when it is something else. */
export function savedCatalogs(document: unknown, strict: boolean): SavedCatalog[] {
  if (Array.isArray(document)) {
    const areTools = strict
      ? document.some((tool) => isObject(tool) && ('inputSchema' in tool || 'input_schema' in tool))
      : document.length === 0 || document.some((tool) => isEntry(tool) || (isObject(tool) && 'name' in tool));
    const toDocument = (pointer: string): string => pointer.slice('/tools'.length);
    return areTools ? [{ catalog: { tools: document }, problems: [], toDocument }] : [];
  }
  if (!isObject(document)) return [];
  const { result, error, servers, findings } = document;
  if (isCatalog(document as unknown, strict)) return [saved(document, '')];
  if (isCatalog(result, strict)) return [saved(result, '/result')];
  if ('version' in document && Array.isArray(servers) && Array.isArray(findings))
    return serversOfReport(document, servers);
  if (!strict && 'jsonrpc' in document && isObject(error))
    throw new Error(`it is an error response: ${String(error.message)}`);
  return [];
}
