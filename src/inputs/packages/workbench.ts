import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { type CommandLine, minimalEnvironment } from '../../launch/programs.js';
import type { PackageReport, Phase } from '../../model/package.js';
import { type Sandbox, spawnSandbox } from '../../sandbox/bubblewrap.js';
import type { Grant } from '../../sandbox/files/grants.js';
import { type Mount, OWN_FOLDER } from '../../sandbox/files/mounts.js';
import { viewOf } from '../../sandbox/files/view.js';
import type { Settings } from '../../sandbox/packages/settings.js';
import { type Outcome, outcomeOf } from '../../sandbox/packages/steps.js';
import { readyHome } from '../../sandbox/store.js';
import { openDeadNetwork } from './dead-network.js';
import { plantDecoys, recordsReads } from './decoys.js';

/** Where its sandboxes see the package. */
export const PACKAGE = `${OWN_FOLDER}/package`;

const MOST_KILOBYTES = 2 ** 20;
const TOO_LARGE = 'it takes more than 1 GiB, which is the limit for a package with its dependencies';
const MEASURE_MS = 500;

/** These make package managers and HTTP libraries leave the decoys alone, so whoever reads one meant to. */
const NPMRC: Mount = { kind: 'text', path: `${OWN_FOLDER}/npmrc`, text: 'cache=/tmp/npm\nupdate-notifier=false\n' };
const OWN_SETTINGS = { npm_config_userconfig: NPMRC.path, NETRC: '/dev/null' };

const run = promisify(execFile);

/** Where a package comes from. */
export interface Source {
  /** As its package manager is given it. */
  spec: string;
  /** The archive or folder on this machine, and the mount that shows it. */
  file?: string;
  mounts: Mount[];
}

/** What a package is, once it is unpacked. */
export interface Installed extends Pick<PackageReport, 'name' | 'version' | 'integrity' | 'installScripts'> {
  /** The programs that it offers, by name, as its sandbox sees them. */
  programs: Map<string, string>;
  /** Why not all of its install scripts ran. */
  problem?: string | undefined;
}

/** The place where one package is installed and watched. */
export interface Workbench {
  /** `PACKAGE`, as we see it. */
  folder: string;
  /** Runs a step that has the network, and so must run none of the package's code. */
  download(line: CommandLine, settings: Settings, mounts: Mount[]): Promise<Outcome>;
  /** Runs the package's code among the decoys, with no network. */
  build(line: CommandLine, env: Record<string, string>, mounts?: Mount[]): Promise<Outcome>;
  watched(line: CommandLine, env: Record<string, string>, grants: Grant[], mounts?: Mount[]): Sandbox;
  /** Puts all that its code did since the last call down to this phase. */
  record(phase: Phase): void;
  deeds: Pick<PackageReport, 'hosts' | 'opened' | 'writes'>;
  /** Why the hosts that it tries cannot be noted. */
  blindness: string | undefined;
  close(): Promise<void>;
}

/** A package can leave folders that not even their owner may enter. */
const remove = (folder: string): Promise<unknown> =>
  run('/bin/sh', ['-c', 'rm -rf -- "$0" || { chmod -R u+rwX -- "$0"; rm -rf -- "$0"; }', folder]).catch(() => {});

async function isTooLarge(folder: string): Promise<boolean> {
  // du fails when a file goes away under it, and still gives the total.
  const { stdout } = await run('du', ['-sk', '--apparent-size', folder]).catch((error) => error);
  return Number.parseInt(stdout, 10) > MOST_KILOBYTES;
}

/** `grants` are what its package manager and its interpreter need. */
export async function openWorkbench(grants: Grant[], signal: AbortSignal): Promise<Workbench> {
  const network = await openDeadNetwork();
  const root = mkdtempSync(path.join(path.resolve(tmpdir()), 'atalaya-'));
  const homeRoot = recordsReads(root) ? root : mkdtempSync('/dev/shm/atalaya-');
  const [folder, scratch, home] = [`${root}/package`, `${root}/downloads`, `${homeRoot}/home`];
  for (const made of [folder, scratch, home]) mkdirSync(made);
  const decoys = plantDecoys(home);
  const deeds: Workbench['deeds'] = { hosts: [], opened: [], writes: [] };
  const shared: Mount = { kind: 'write', path: PACKAGE, source: folder };

  async function runToEnd(sandbox: Sandbox): Promise<Outcome> {
    const limit = new AbortController();
    const measure = async (): Promise<void> => {
      if (await isTooLarge(root)) limit.abort(new Error(TOO_LARGE));
    };
    const timer = setInterval(measure, MEASURE_MS);
    const outcome = await outcomeOf(spawnSandbox(sandbox), AbortSignal.any([signal, limit.signal])).finally(() =>
      clearInterval(timer),
    );
    await measure();
    limit.signal.throwIfAborted();
    return outcome;
  }

  const watched: Workbench['watched'] = (line, env, more, added = []) => {
    // On disk, so that what it unpacks there counts towards the limit.
    const temporary: Mount = { kind: 'write', path: '/tmp', source: mkdtempSync(`${root}/tmp-`) };
    const { mounts } = viewOf([...grants, ...more], { keptHome: home, added: [shared, NPMRC, temporary, ...added] });
    readyHome(home, mounts);
    const variables = { ...minimalEnvironment(), ...OWN_SETTINGS, ...env };
    return { ...line, mounts, env: variables, cwd: '/tmp/work', enter: network.enter, flags: network.flags ?? [] };
  };

  return {
    folder,
    download(line, settings, mounts) {
      const added: Mount[] = [shared, { kind: 'write', path: '/tmp', source: scratch }, ...settings.mounts, ...mounts];
      const view = viewOf([...grants, ...settings.grants], { added });
      return runToEnd({
        ...line,
        cwd: PACKAGE,
        env: { ...minimalEnvironment(), ...settings.env },
        mounts: view.mounts,
      });
    },
    build: (line, env, mounts) => runToEnd(watched(line, env, [], mounts)),
    watched,
    record(phase) {
      deeds.hosts.push(...network.takeHosts().map((host) => ({ host, phase })));
      const { opened, written } = decoys.look();
      deeds.opened.push(...opened.map((file) => ({ path: `~/${file}`, phase })));
      deeds.writes.push(...written.map((file) => ({ path: `~/${file}`, phase })));
    },
    deeds,
    blindness: network.blindness,
    async close() {
      network.close();
      decoys.close();
      await Promise.all([...new Set([root, homeRoot])].map(remove));
    },
  };
}
