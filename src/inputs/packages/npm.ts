import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { isObject, type JsonObject } from '../../base/object.js';
import { findProgram } from '../../launch/programs.js';
import { realOf, statOf, textOf } from '../../sandbox/files/paths.js';
import { NO_SCRIPTS } from '../../sandbox/packages/no-scripts.js';
import type { Settings } from '../../sandbox/packages/settings.js';
import { type Installed, PACKAGE, type Source, type Workbench } from './workbench.js';

const INSTALL_EVENTS = ['preinstall', 'install', 'postinstall'];
const QUIET = ['--no-audit', '--no-fund', '--no-update-notifier', `--prefix=${PACKAGE}`];

function objectAt(value: unknown, ...keys: string[]): JsonObject {
  const found = keys.reduce((object, key) => (isObject(object) ? object[key] : undefined), value);
  return isObject(found) ? found : {};
}

const jsonIn = (file: string): unknown => JSON.parse(textOf(file)?.replace(/^\ufeff/, '') ?? '{}');

function whyNotInstalled(problem: string, { spec, file }: Source): string {
  if (/\bE404\b/.test(problem)) return `the registry has no such package, or it needs a login (${problem})`;
  if (/\bETARGET\b/.test(problem)) return `the registry has no such version (${problem})`;
  const isBroken = file && /TAR_|Z_\w+|zlib|ENOENT|EJSONPARSE|corrupt/.test(problem);
  return isBroken
    ? `${path.basename(spec)} is broken, or is no npm package (${problem})`
    : `npm could not install it: ${problem}`;
}

function scriptsOf(folder: string, place: string): Installed['installScripts'] {
  const scripts = { ...objectAt(jsonIn(`${folder}/${place}/package.json`), 'scripts') };
  if (statOf(`${folder}/${place}/binding.gyp`) && !scripts.preinstall) scripts.install ??= 'node-gyp rebuild';
  const name = place.split('node_modules/').at(-1) ?? place;
  return INSTALL_EVENTS.flatMap((event) =>
    scripts[event] ? { package: name, event, command: String(scripts[event]) } : [],
  );
}

/** Unpacks with every script off, reads what came while no code has touched it, and then runs the scripts watched. */
export async function installFromNpm(bench: Workbench, source: Source, settings: Settings): Promise<Installed> {
  const { folder } = bench;
  writeFileSync(`${folder}/package.json`, '{}');
  const flags = ['--ignore-scripts', '--install-links', '--package-lock', '--save', '--cache=/tmp/npm', ...QUIET];
  // A repository's own .npmrc could name any program as git, or turn its scripts back on.
  const env = {
    ...settings.env,
    npm_config_git: findProgram('git', process.env.PATH) ?? 'git',
    npm_config_ignore_scripts: 'true',
    ...NO_SCRIPTS.env,
  };
  const fetched = await bench.download(
    { command: 'npm', args: ['install', ...flags, '--', source.spec] },
    { ...settings, env },
    [...source.mounts, NO_SCRIPTS.mount],
  );
  if (fetched.problem) throw new Error(whyNotInstalled(fetched.problem, source));

  const tree = objectAt(jsonIn(`${folder}/package-lock.json`), 'packages');
  const [alias = ''] = Object.keys(objectAt(tree, '', 'dependencies'));
  const { name = alias, version, integrity, bin } = objectAt(tree, `node_modules/${alias}`);
  // The lock has only the registry's word for scripts, and npm goes by the archive's own package.json.
  const installScripts = Object.keys(tree)
    .filter((place) => place.startsWith('node_modules/'))
    .flatMap((place) => scriptsOf(folder, place));
  const programs = Object.keys(objectAt(bin)).map((program): [string, string] => [
    program,
    `${PACKAGE}/node_modules/.bin/${program}`,
  ]);

  const prefix = path.resolve(realOf(findProgram('node', process.env.PATH) ?? process.execPath), '../..');
  const building = {
    npm_config_dangerously_allow_all_scripts: 'true',
    npm_config_offline: 'true',
    npm_config_nodedir: prefix,
  };
  const built =
    installScripts.length > 0
      ? await bench.build({ command: 'npm', args: ['rebuild', `--prefix=${PACKAGE}`] }, building)
      : undefined;
  return {
    name: String(name),
    version: String(version ?? '0.0.0'),
    ...(typeof integrity === 'string' && { integrity }),
    installScripts,
    programs: new Map(programs),
    problem: built?.problem && `an install script failed, where it has no network: ${built.problem}`,
  };
}
