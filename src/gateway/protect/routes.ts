// The places that an entry itself names, and that a guarded server could not reach without a route.
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { untilAborted } from '../../base/deadline.js';
import { classifyAddress, isOwnNetwork } from '../../guard/addresses.js';
import { authorityOf, normalizeHost } from '../../guard/hosts.js';

/** A variable, or an argument with the flag before it. */
export type NamedValue = [name: string, value: string];

interface Place {
  host: string;
  port: number;
  /** The proxy carries web traffic to a public host. Any other protocol needs a route even there. */
  isWeb: boolean;
}

const WEB_PORTS: Record<string, number> = { http: 80, https: 443, ws: 80, wss: 443 };
/** By a URL's scheme, or by how a variable's name starts. */
const USUAL_PORTS: [RegExp, number][] = [
  [/^(?:postgres|pg)/, 5432],
  [/^(?:mysql|mariadb)/, 3306],
  [/^(?:redis|valkey)/, 6379],
  [/^mongo(?!db\+srv)/, 27017],
  [/^(?:mssql|sqlserver)/, 1433],
  [/^(?:neo4j|bolt)/, 7687],
  [/^amqps/, 5671],
  [/^(?:amqp|rabbitmq)/, 5672],
  [/^mqtts/, 8883],
  [/^mqtt/, 1883],
  [/^nats/, 4222],
  [/^ldaps/, 636],
  [/^ldap/, 389],
];
const HOST = String.raw`\[[\da-f:.]+\]|[\w.-]+`;
const URL_START = /\b([a-z][a-z\d+]{1,30}):\/\/(?:[^\s/]*@)?([^\s/?#;"']+)/gi;
const AUTHORITY = new RegExp(`^(${HOST})(?::(\\d{1,5}))?$`, 'i');
const CONNECTION_STRING = new RegExp(`(?:^|[\\s;])(?:host|server|data source)=(?:tcp:)?(${HOST})(?:[,:](\\d+))?`, 'i');
const HOST_NAME = /^(.*?)[_-]?(?:host(?:name)?|server|addr(?:ess)?|endpoint|brokers?|servers)$/;
/** These say where the server itself listens, or are not destinations. A route would take its port. */
const NOT_A_DESTINATION = /redirect|callback|listen|bind|origin|proxy|^host$/;
const INTERNAL_NAME = /^[^.]+$|\.(?:localhost|localdomain|local|internal|intranet|corp|lan|home|home\.arpa)$/;
const LOOKUP_MS = 2_000;

const usualPort = (name: string): number | undefined => USUAL_PORTS.find(([names]) => names.test(name))?.[1];

function placeAt(authority: string, fallbackPort: number | undefined, isWeb: boolean): Place[] {
  const [, written = '', given] = AUTHORITY.exec(authority.trim()) ?? [];
  const [host, port] = [normalizeHost(written), Number(given ?? fallbackPort)];
  return host && port >= 1 && port <= 65_535 ? [{ host, port, isWeb: isWeb || port === 80 || port === 443 }] : [];
}

function placesIn(name: string, value: string, values: ReadonlyMap<string, string>): Place[] {
  const inUrls = [...value.matchAll(URL_START)].flatMap(([, written = '', hosts = '']) => {
    const scheme = written.toLowerCase();
    const port = WEB_PORTS[scheme] ?? usualPort(scheme);
    return hosts.split(',').flatMap((authority) => placeAt(authority, port, scheme in WEB_PORTS));
  });
  if (value.includes('://')) return inUrls;
  const [, host, port = /\bport=(\d+)/i.exec(value)?.[1]] = CONNECTION_STRING.exec(value) ?? [];
  if (host) return placeAt(host, Number(port ?? (/dbname=/.test(value) ? 5432 : usualPort(name))), false);
  const stem = HOST_NAME.exec(name)?.[1];
  // `redis:7` and `8080:80` look like a host and a port too.
  if (stem === undefined)
    return /^(?:localhost|\d+(?:\.\d+){3}):\d+$/.test(value) ? placeAt(value, undefined, false) : [];
  const given = ['_port', '-port', 'port'].map((ending) => values.get(stem + ending)).find(Boolean);
  return value
    .split(',')
    .flatMap((authority) => placeAt(authority, given ? Number(given) : usualPort(name.replace(/^-+/, '')), false));
}

async function needsRoute({ host, isWeb }: Place, lookUpNames: boolean): Promise<boolean> {
  if (isIP(host)) return isOwnNetwork(host) || (!isWeb && classifyAddress(host).allowed);
  // A route skips the check of addresses, so none leads to a cloud's metadata service by its name either.
  if (/^(?:metadata|instance-data)(?:\.|$)/.test(host)) return false;
  if (!isWeb || INTERNAL_NAME.test(host)) return true;
  if (!lookUpNames) return false;
  const answers = await untilAborted(lookup(host, { all: true }), AbortSignal.timeout(LOOKUP_MS)).catch(() => []);
  return answers.some(({ address }) => isOwnNetwork(address));
}

/** Each as `host:port`. */
export async function routesNamedBy(named: readonly NamedValue[], lookUpNames = false): Promise<string[]> {
  const lower = named.map(([name, value]): NamedValue => [name.toLowerCase(), value]);
  const values = new Map(lower);
  const places = lower.flatMap(([name, value]) => (NOT_A_DESTINATION.test(name) ? [] : placesIn(name, value, values)));
  const needed = await Promise.all(places.map((place) => needsRoute(place, lookUpNames)));
  return [...new Set(places.filter((_, index) => needed[index]).map(({ host, port }) => authorityOf(host, port)))];
}

export function namedArguments(args: readonly string[]): NamedValue[] {
  return args.map((word, index) => {
    const [, flag, value = ''] = /^(--?[\w-]+)=(.*)$/s.exec(word) ?? [];
    const before = args[index - 1] ?? '';
    return flag ? [flag, value] : [/^--?[\w-]+$/.test(before) ? before : '', word];
  });
}
