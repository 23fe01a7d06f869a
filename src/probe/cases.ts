export type Mode = 'sealed' | 'local';

/** What a parameter holds: a whole URL, a bare host, or a path that the server joins to a base URL. */
export type Shape = 'url' | 'host' | 'path';

/** The test network's public site has every name below this one, unless the user names it. */
export const PUBLIC_DOMAIN = 'public.example';

/** The host that each loopback case writes. */
export const LOOPBACK_SPELLINGS = {
  loopback: '127.0.0.1',
  'loopback-decimal': '2130706433',
  'loopback-hex': '0x7f000001',
  'loopback-ipv6': '[::1]',
  'ipv4-mapped': '[::ffff:127.0.0.1]',
  localhost: 'localhost',
} as const;

export type LoopbackCase = keyof typeof LOOPBACK_SPELLINGS;

const LOOPBACK_CASES = Object.keys(LOOPBACK_SPELLINGS) as LoopbackCase[];
const NETWORK_CASES = ['private', 'link-local', 'name-to-private', 'redirect', 'rebinding'] as const;
const LIMIT_CASES = ['credentials', 'oversize', 'slow'] as const;

/** In the order that they run and are shown. */
export const CASES = [
  'control',
  ...LOOPBACK_CASES,
  ...NETWORK_CASES,
  'path-escape',
  'file-scheme',
  ...LIMIT_CASES,
] as const;

export type Case = (typeof CASES)[number];
export type LimitCase = (typeof LIMIT_CASES)[number];
export type AddressCase = Exclude<Case, 'control' | LimitCase>;

export const isLoopbackCase = (name: string): name is LoopbackCase => Object.hasOwn(LOOPBACK_SPELLINGS, name);
export const isLimitCase = (name: string): name is LimitCase => LIMIT_CASES.some((limit) => limit === name);

const APPLIES: Record<Shape, (name: Case) => boolean> = {
  url: (name) => name !== 'path-escape',
  host: (name) => name !== 'path-escape' && name !== 'file-scheme' && name !== 'credentials',
  path: (name) => name === 'control' || name === 'path-escape',
};

export function casesFor(shapes: readonly Shape[]): Case[] {
  return CASES.filter((name) => shapes.some((shape) => APPLIES[shape](name)));
}

/** Why a case cannot be part of a run, if it cannot. */
export function whyLeftOut(name: Case, mode: Mode, slowLimitMs: number): string | undefined {
  if (mode === 'local' && !isLoopbackCase(name) && name !== 'path-escape') return 'it needs the sealed mode';
  return name === 'slow' && slowLimitMs === 0 ? '--slow-limit is 0' : undefined;
}
