import { isObject, type JsonObject } from '../../base/object.js';
import type { PackageTarget } from '../../model/package.js';
import type { UrlTarget } from '../../model/target.js';

/** A name in a registry, and no path or URL, which would let the file point us at something else. */
const NAME = { npm: /^(@\w[\w.-]*\/)?\w[\w.-]*$/, pypi: /^\w[\w.-]*$/ };
const PLACEHOLDER = /\{([\w-]+)\}/g;

/** Before September 2025 the registry wrote its keys with underscores. */
const member = (object: JsonObject, key: string): unknown =>
  object[key] ?? object[key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
const objectsIn = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isObject) : []);
const textIn = (...values: unknown[]): string | undefined =>
  values.find((value) => typeof value === 'string') as string | undefined;

/** The value that the file gives an input, with its placeholders filled. Undefined if the user has to give it. */
function givenValue(input: JsonObject): string | undefined {
  const variables = isObject(input.variables) ? input.variables : {};
  const filled = textIn(input.value, input.default)?.replace(PLACEHOLDER, (whole, name: string) => {
    const variable = variables[name];
    return (isObject(variable) && textIn(variable.value, variable.default)) || whole;
  });
  return Object.keys(variables).some((name) => filled?.includes(`{${name}}`)) ? undefined : filled;
}

function declaredBy(entry: JsonObject): NonNullable<PackageTarget['declared']> {
  const declared: NonNullable<PackageTarget['declared']> = { args: [], env: {}, missingArgs: [], missingVariables: [] };
  for (const variable of objectsIn(member(entry, 'environmentVariables'))) {
    const [name, value] = [String(variable.name), givenValue(variable)];
    if (value !== undefined && /^\w+$/.test(name)) declared.env[name] = value;
    else if (member(variable, 'isRequired')) declared.missingVariables.push(name);
  }
  for (const argument of objectsIn(member(entry, 'packageArguments'))) {
    const [flag, value] = [argument.type === 'named' ? textIn(argument.name) : undefined, givenValue(argument)];
    if (value !== undefined) declared.args.push(...(flag ? [flag] : []), value);
    else if (member(argument, 'isRequired')) {
      declared.missingArgs.push(textIn(flag, member(argument, 'valueHint'), argument.description) ?? 'a value');
    }
  }
  return declared;
}

function packageIn(entry: JsonObject): PackageTarget | undefined {
  const ecosystem = textIn(member(entry, 'registryType'), member(entry, 'registryName'));
  const transport = isObject(entry.transport) ? entry.transport.type : 'stdio';
  if ((ecosystem !== 'npm' && ecosystem !== 'pypi') || transport !== 'stdio') return undefined;
  const [name = '', version = 'latest'] = [textIn(entry.identifier, entry.name), textIn(entry.version) || undefined];
  if (
    !NAME[ecosystem].test(name) ||
    !/^\w[\w.+!-]*$/.test(version) ||
    /\.(tgz|gz|tar|whl|zip)$/i.test(name + version)
  ) {
    throw new Error(`its package ${JSON.stringify(`${name} ${version}`)} is not a name and a version in ${ecosystem}`);
  }
  const exact = version === 'latest' ? '' : `${ecosystem === 'npm' ? '@' : '=='}${version}`;
  return { package: `${ecosystem}:${name}${exact}`, declared: declaredBy(entry) };
}

/** What a registry's server.json offers: its npm and PyPI packages or, with none of those, its remote servers. */
export function targetsInServerJson(document: unknown): (PackageTarget | UrlTarget)[] | undefined {
  // The registry's API wraps the file.
  const server = isObject(document) && isObject(document.server) ? document.server : document;
  if (!isObject(server) || typeof server.name !== 'string') return undefined;
  const [entries, remotes] = [objectsIn(server.packages), objectsIn(server.remotes)];
  const kinds = entries.flatMap((entry) => textIn(member(entry, 'registryType'), member(entry, 'registryName')) ?? []);
  const urls = remotes.flatMap(({ url, type }): UrlTarget[] =>
    typeof url === 'string' ? [{ url, transport: type === 'sse' ? 'sse' : 'http' }] : [],
  );
  if (kinds.length === 0 && urls.length === 0) return undefined;
  const packages = entries.flatMap((entry) => packageIn(entry) ?? []);
  if (packages.length > 0 || urls.length > 0) return packages.length > 0 ? packages : urls;
  throw new Error(`it offers no npm or PyPI package that speaks stdio, only: ${kinds.join(', ')}`);
}
