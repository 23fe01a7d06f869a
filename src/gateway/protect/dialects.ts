// How each client spells a server's entry, where it departs from the usual.

export interface Dialect {
  command: string;
  /** The program and its arguments are one list. */
  hasOneList?: boolean;
  env: string;
  /** The entry's type, if it states one. */
  types: { stdio: string; http: string; sse: string };
  urls: { http: string; sse: string };
  /** The keys that lead to the headers. */
  headers: [string] | [string, string];
  /** It fills no placeholder in a variable's value, so `run` fills those of headers. */
  leavesPlaceholders?: boolean;
  /** It lists the variables that a server inherits under this key. */
  inherits?: string;
}

const USUAL: Dialect = {
  command: 'command',
  env: 'env',
  types: { stdio: 'stdio', http: 'http', sse: 'sse' },
  urls: { http: 'url', sse: 'url' },
  headers: ['headers'],
};

const httpAs = (http: string): Pick<Dialect, 'types'> => ({ types: { ...USUAL.types, http } });

const DEPARTURES: Record<string, Partial<Dialect>> = {
  cline: httpAs('streamableHttp'),
  codex: { headers: ['http_headers'], leavesPlaceholders: true, inherits: 'env_vars' },
  continue: { ...httpAs('streamable-http'), headers: ['requestOptions', 'headers'] },
  'gemini-cli': { urls: { http: 'httpUrl', sse: 'url' } },
  goose: {
    ...httpAs('streamable_http'),
    command: 'cmd',
    env: 'envs',
    urls: { http: 'uri', sse: 'uri' },
    leavesPlaceholders: true,
  },
  opencode: { hasOneList: true, env: 'environment', types: { stdio: 'local', http: 'remote', sse: 'remote' } },
  roo: httpAs('streamable-http'),
  windsurf: { urls: { http: 'serverUrl', sse: 'serverUrl' } },
};

export function dialectOf(client: string): Dialect {
  return { ...USUAL, ...DEPARTURES[client] };
}

export const TYPE_KEYS = ['type', 'transportType', 'transport'];
export const ENV_KEYS = ['env', 'envs', 'environment'];
