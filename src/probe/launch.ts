import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { withDeadline } from '../base/deadline.js';
import { messageOf } from '../base/errors.js';
import type { ServerProcess } from '../launch/server-process.js';
import { type Connection, connect, DEFAULT_TIMEOUT_MS } from '../mcp/connect.js';
import type { Confinement } from '../model/sandbox.js';
import type { CommandTarget } from '../model/target.js';
import { pathsNamedBy } from '../sandbox/files/grants.js';
import { isInside, realOf, statOf } from '../sandbox/files/paths.js';
import { prepareLaunch } from '../sandbox/index.js';
import { connectToHttpServer, dialHere } from './http-server.js';
import type { ProbeTarget } from './plan.js';
import type { ProbeSettings } from './settings.js';
import type { Inside, Stage } from './stage.js';
import { describeProbeTarget } from './target.js';

const CA_VARIABLES = [
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'],
  ...['HTTPLIB2_CA_CERTS', 'AWS_CA_BUNDLE', 'GIT_SSL_CAINFO', 'DENO_CERT'],
];
const MOST_NAMED_FOLDERS = 4;

export interface StartOptions extends ProbeSettings {
  signal?: AbortSignal | undefined;
  onPhase(phase: 'downloading' | 'starting'): void;
}

/** Where a server is likely to keep its files. */
export interface ServerFolders {
  /** By its arguments or its variables. */
  named: string[];
  working: string;
  /** All that it may write to, those two first. */
  all: string[];
}

export interface Starter {
  /** `server` is absent for one that was already running. */
  start(): Promise<{ connection: Connection; server?: ServerProcess | undefined }>;
  folders: ServerFolders;
  confinement?: Confinement;
  /** Absent when nothing that a tool does can outlast the run. */
  whyEffectsStay: string | undefined;
}

function foldersOf({ args = [], env = {}, cwd = '.' }: CommandTarget, { write = [] }: Confinement): ServerFolders {
  const working = realOf(cwd);
  const words = [
    ...args.filter((word) => !/^\w+$/.test(word) || word === args.at(-1)),
    ...Object.values(env).filter((value) => value.includes('/')),
  ];
  const mentioned = words.flatMap((word) => pathsNamedBy(word, working)).map(realOf);
  const named = [...new Set(mentioned)].filter(
    (one) => statOf(one)?.isDirectory() && write.some((folder) => isInside(one, folder)),
  );
  return {
    named: named.slice(0, MOST_NAMED_FOLDERS),
    working,
    all: [...named, working, ...write, realOf(homedir()), '/tmp'],
  };
}

function variablesFor({ sealed, authority }: Inside): NodeJS.ProcessEnv {
  const file = path.join(sealed.folder, 'authority.pem');
  writeFileSync(file, authority.certificate);
  // Some servers install a helper on their first page, and would wait for the registry.
  return {
    ...Object.fromEntries(CA_VARIABLES.map((name) => [name, file])),
    npm_config_offline: 'true',
    UV_OFFLINE: '1',
  };
}

/** Fetches the server's package, if it has one, and gives the way to start it as often as needed. */
export async function starterFor(target: ProbeTarget, { inside }: Stage, options: StartOptions): Promise<Starter> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS, read, write, sandbox } = options;
  const connecting = { signal, timeoutMs, secrets: describeProbeTarget(target, options).secrets };
  if (!('command' in target)) {
    const start: Starter['start'] = async () => ({ connection: await connect(target, connecting) });
    return { start, folders: { named: [], working: '/', all: [] }, whyEffectsStay: 'the server is already running' };
  }

  const added = inside && variablesFor(inside);
  const slowDownload = `its package was not fetched within ${timeoutMs / 1000} s. Raise --timeout`;
  const launch = await withDeadline(timeoutMs, slowDownload, signal, (due) =>
    prepareLaunch(target, {
      ...{ read, write, sandbox, signal: due, network: inside?.sealed, discardWrites: true },
      onDownload: () => options.onPhase('downloading'),
      finishEnvironment: (env) => ({ ...env, ...added }),
    }),
  );

  async function start(): ReturnType<Starter['start']> {
    let server: ServerProcess | undefined;
    const starting = (): ServerProcess => (server = launch.start());
    try {
      const connection = await ('url' in target
        ? connectToHttpServer(target, starting, inside?.sealed.dial ?? dialHere, connecting)
        : connect(target, { ...connecting, launch: { ...launch, start: starting } }));
      return { connection, server };
    } catch (error) {
      throw inside
        ? new Error(`${messageOf(error)}. It ran with no network: if it needs one to start, try --local`)
        : error;
    }
  }
  const { confinement, discardsWrites, whyWritesStay = 'it has no sandbox' } = launch;
  const whyEffectsStay = inside ? (discardsWrites ? undefined : whyWritesStay) : 'the server has the real network';
  return { start, folders: foldersOf(target, confinement), confinement, whyEffectsStay };
}
