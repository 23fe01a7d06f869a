// Plain data with every secret masked. It imports nothing, so that the web app can use it.

export interface Selection {
  /** Default: the configs that are found on this machine. */
  configs?: string[] | undefined;
  /** Server IDs. Default: all. */
  only?: string[] | undefined;
  /** Ask DNS whether a web address that an entry names is internal. Otherwise its spelling decides. */
  lookUpNames?: boolean | undefined;
}

/** What a wrapped server may reach, beyond public web addresses and its own files. */
export interface Reach {
  kind: 'local' | 'container' | 'remote';
  /** Absent: the client's whole environment. */
  variables?: string[];
  routes: string[];
  allowAddresses: string[];
  allowHosts: string[];
  denyHosts: string[];
  read: string[];
  write: string[];
  sandbox: boolean;
}

export interface SurveyedServer {
  id: string;
  name: string;
  client: string;
  file: string;
  line: number;
  /** Its own command or URL, without the wrapper. */
  source: string;
  transport: 'stdio' | 'http' | 'sse';
  disabled: boolean;
  isWrapped: boolean;
  /** The name that `run` and `approve` know it by. */
  runName?: string;
  reach?: Reach;
  /** Why `protect` would not wrap it, as a clause. */
  leftAlone?: string;
}

export interface Survey {
  servers: SurveyedServer[];
  /** One line for each config that could not be read. */
  problems: string[];
}

export interface Change {
  server: SurveyedServer;
  /** The entry's text. */
  before: string;
  after: string;
  /** Once it is wrapped. */
  reach?: Reach;
  /** Of the edit, so that no other is applied than the one that was shown. */
  digest: string;
}

export interface Plan {
  action: 'protect' | 'undo';
  selection: Selection;
  changes: Change[];
  skipped: { server: SurveyedServer; reason: string }[];
  problems: string[];
}

export interface Outcome {
  server: SurveyedServer;
  done: boolean;
  /** How many it listed behind the wrapper, when it was checked. */
  tools?: number;
  /** Why it was left as it was, or why it was wrapped without a check. */
  reason?: string;
}

export function describeReach(reach: Reach): string[] {
  if (reach.kind === 'remote') return ['remote: relayed, pinned and screened'];
  if (reach.kind === 'container') return ['relayed, pinned and screened; its files and network stay as they are'];
  const listed = (label: string, values: string[]): string[] =>
    values.length ? [`${label} ${values.join(', ')}`] : [];
  return [
    reach.allowHosts.length > 0 ? `reaches only ${reach.allowHosts.join(', ')}` : 'reaches public web addresses',
    ...listed('never', reach.denyHosts),
    ...listed('opens', [...reach.routes, ...reach.allowAddresses]),
    reach.sandbox ? 'sees its working folder and the paths that it names' : 'has all your files',
    ...listed('reads', reach.read),
    ...listed('writes', reach.write),
    ...(reach.variables ? listed('gets', reach.variables) : ['gets the whole environment']),
  ];
}
