import { unescape as percentDecode } from 'node:querystring';
import type { PackageSpec } from '../../launch/launchers.js';
import { packagesOf } from '../../launch/packages.js';
import { isShell } from '../../launch/shell.js';
import { toolFilter } from '../../launch/tool-filter.js';
import { invocationsOf } from '../../launch/wrappers.js';
import type { LiveTarget } from '../../model/target.js';

/** A server matches when all that are given do. Each may hold `*`. */
export interface PolicyEntry {
  name?: string | undefined;
  package?: string | undefined;
  url?: string | undefined;
  reason?: string | undefined;
}

/** One thing that a server consists of. A part with neither a package nor a URL is a local program. */
export interface Part {
  label: string;
  package?: PackageSpec;
  url?: URL;
}

/** Doubt counts against a server: it is enough for a denial, and not enough for approval. */
type Purpose = 'allow' | 'deny';

const PACKAGE_PATTERN =
  /^(?:(?<ecosystem>npm|pypi|docker):)?(?<name>@?[^@=]+?)(?:(?:@|==|:(?=[^/]+$))(?<version>.+))?$/i;
const URL_PATTERN = /^(?:(?<scheme>https?):\/\/)?(?<host>\[[^\]]+\]|[^/:?#@\s]+)(?::(?<port>\d+))?(?<path>\/[^?#]*)?$/i;

export const isPackagePattern = (text: string): boolean => PACKAGE_PATTERN.test(text);
export const isUrlPattern = (text: string): boolean => URL_PATTERN.test(text);

const fitsGlob = (pattern: string, text: string): boolean => toolFilter({ allow: [pattern] })(text);

function urlPart(text: string): Part[] {
  const url = /^https?:/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  return url ? [{ label: url.origin + url.pathname, url }] : [];
}

export function partsOf(target: LiveTarget): Part[] {
  if ('url' in target) return urlPart(target.url);
  const { invocations } = invocationsOf([target.command, ...(target.args ?? [])].map((text) => ({ text, line: 1 })));
  return invocations.flatMap((invocation, index): Part[] => {
    const { program, args } = invocation;
    const packages = packagesOf(invocation).map((spec) => ({ label: `${spec.ecosystem}:${spec.spec}`, package: spec }));
    // A bridge is no more approved than the remote server behind it.
    const isBridge = /^mcp-(?:remote|proxy)$/.test(packages[0]?.package.name ?? program);
    const remotes = isBridge ? args.flatMap(({ text }) => urlPart(text)) : [];
    if (remotes.length > 0) return [...packages, ...remotes];
    const next = invocations[index + 1];
    const isWrapper = next && (isShell(program) || args.includes(next.command));
    return packages.length > 0 || isWrapper ? packages : [{ label: invocation.command.text }];
  });
}

/** The spellings of one package that its registry treats alike. */
function normalName(name: string, ecosystem: PackageSpec['ecosystem']): string {
  if (ecosystem === 'docker') return name.replace(/^(?:(?:index\.)?docker\.io\/)?(?:library\/)?/, '');
  return ecosystem === 'pypi' ? name.replace(/\[.*/, '').replace(/[-_.]+/g, '-') : name;
}

function fitsPackage(pattern: string, spec: PackageSpec, purpose: Purpose): boolean {
  const { ecosystem = spec.ecosystem, name = '', version } = PACKAGE_PATTERN.exec(pattern)?.groups ?? {};
  // `notes@npm:other` installs `other`.
  const alias = /@npm:(@?[^@]+)/.exec(spec.spec)?.[1];
  const [wanted = '', launched = ''] = [name, alias ?? spec.name].map((one) => normalName(one, spec.ecosystem));
  if (ecosystem.toLowerCase() !== spec.ecosystem || !fitsGlob(wanted, launched)) return false;
  // A name followed by a URL or a repository is whatever is there.
  const isElsewhere = spec.ecosystem !== 'docker' && !alias && /[:/]/.test(spec.version ?? '');
  if (purpose === 'allow' && (isElsewhere || (spec.from === 'source' && !alias))) return false;
  if (version === undefined) return true;
  if (!spec.isPinned || alias) return purpose === 'deny';
  return [spec.version ?? '', (spec.version ?? '').replace(/^[=v]+/, '')].some((exact) => fitsGlob(version, exact));
}

function fitsUrl(pattern: string, url: URL, purpose: Purpose): boolean {
  const { scheme, host = '', port, path = '' } = URL_PATTERN.exec(pattern)?.groups ?? {};
  const withoutDot = (name: string): string => name.replace(/\.$/, '');
  const wantedHost = withoutDot(URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : host);
  const folder = path.replace(/\/\*?$/, '');
  const actualPath = percentDecode(url.pathname).replace(/\/+/g, '/');
  if (purpose === 'allow' && folder && actualPath.includes('..')) return false;
  return (
    (wantedHost === url.hostname || fitsGlob(wantedHost, withoutDot(url.hostname))) &&
    (purpose === 'deny' || !scheme || `${scheme.toLowerCase()}:` === url.protocol) &&
    (!port || port === (url.port || (url.protocol === 'https:' ? '443' : '80'))) &&
    (!folder || fitsGlob(folder, actualPath.split('/', folder.split('/').length).join('/')))
  );
}

export function fits(entry: PolicyEntry, name: string, part: Part, purpose: Purpose): boolean {
  return (
    (entry.name === undefined || entry.name === name || fitsGlob(entry.name, name)) &&
    (entry.package === undefined ||
      (part.package !== undefined && fitsPackage(entry.package, part.package, purpose))) &&
    (entry.url === undefined || (part.url !== undefined && fitsUrl(entry.url, part.url, purpose)))
  );
}
