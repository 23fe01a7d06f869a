import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Mount } from '../../sandbox/files/mounts.js';
import { entriesOf, entryAt, statOf } from '../../sandbox/files/paths.js';
import type { Settings } from '../../sandbox/packages/settings.js';
import { type Installed, PACKAGE, type Source, type Workbench } from './workbench.js';

const ENVIRONMENT = `${PACKAGE}/environment`;
const BUILD = `${PACKAGE}/build`;

/**
 * pip builds a dependency that is given by URL whatever `--only-binary` says. It would do so with `sys.executable`, so
 * that names the environment's Python, which does not exist yet. The programs' `#!` lines get the right path too.
 */
const PIP = `
import json, runpy, sys
def pip(*args):
    real, sys.executable = sys.executable, '${ENVIRONMENT}/bin/python'
    sys.argv = ['pip', *args, '--only-binary=:all:', '--no-input', '--quiet', '--disable-pip-version-check', '--cache-dir=/tmp/pip']
    try:
        runpy.run_module('pip', run_name='__main__')
    except SystemExit as ending:
        if ending.code: raise
    sys.executable = real
`;

const INSTALL = `${PIP}
import importlib.metadata, os, venv
site = '${ENVIRONMENT}/lib/python%d.%d/site-packages' % sys.version_info[:2]
pip('install', '--target', site, '--no-compile', '--report=/tmp/report.json', sys.argv[1])
venv.create('${ENVIRONMENT}', symlinks=True)
item = next(item for item in json.load(open('/tmp/report.json'))['install'] if item['requested'])
found = next(importlib.metadata.Distribution.discover(name=item['metadata']['name'], path=[site]))
programs = [file.name for file in found.files or [] if file.parts[-3:-1] == ('..', 'bin')]
digest = item['download_info'].get('archive_info', {}).get('hash', '').replace('=', ':')
print(json.dumps({'name': item['metadata']['name'], 'version': found.version, 'integrity': digest, 'programs': programs, 'site': site}))
`;

/** Reads a source archive's pyproject.toml, and downloads what it is built with. */
const FETCH_BUILDERS = `${PIP}
import tarfile
try:
    import tomllib
except ImportError:
    from pip._vendor import tomli as tomllib
with tarfile.open(sys.argv[1]) as archive:
    files = [file for file in archive if file.isfile() and file.name.split('/')[1:] == ['pyproject.toml']]
    system = tomllib.loads(archive.extractfile(files[0]).read().decode()).get('build-system', {}) if files else {}
needs = [need for need in system.get('requires', ['setuptools']) if not need.strip().startswith('-') and '/' not in need]
needs += ['wheel'] if any('setuptools' in need for need in needs) else []
if needs: pip('download', '--dest=${BUILD}/tools', *needs)
print(system.get('build-backend', 'setup.py'))
`;

const python = (script: string, spec: string): { command: string; args: string[] } => ({
  command: 'python3',
  args: ['-E', '-c', script, spec],
});

function whyNotInstalled(problem: string, { spec, file }: Source): string {
  if (/No module named '?pip|no such option: --report/.test(problem))
    return 'a PyPI package needs python3 with pip 22.2 or later';
  if (file && /invalid|zip|tarfile|EOFError|zlib|not a valid|\.dist-info/i.test(problem)) {
    return `${path.basename(spec)} is broken, or is no Python package (${problem})`;
  }
  const isUnknown = /No matching distribution/.test(problem);
  const advice = 'To audit one that has only a source archive, download that and name the file';
  return isUnknown
    ? `the index has no such package or version as a wheel. ${advice} (${problem})`
    : `pip could not install it: ${problem}`;
}

/** Builds a source archive, which runs its code, into a wheel. */
async function buildWheel(
  bench: Workbench,
  source: Source,
  settings: Settings,
): Promise<{ wheel: string; backend: string }> {
  mkdirSync(`${bench.folder}/build`);
  const fetched = await bench.download(python(FETCH_BUILDERS, source.spec), settings, source.mounts);
  if (fetched.problem) throw new Error(whyNotInstalled(fetched.problem, source));
  const flags = [
    '--no-deps',
    '--no-index',
    `--find-links=${BUILD}/tools`,
    `--wheel-dir=${BUILD}/wheel`,
    '--no-cache-dir',
    '--quiet',
  ];
  // The next step has the network and reads this folder, so the build may write only to a part of it.
  const mounts: Mount[] = [
    { kind: 'empty', path: PACKAGE },
    { kind: 'write', path: BUILD, source: `${bench.folder}/build` },
  ];
  const built = await bench.build({ command: 'python3', args: ['-m', 'pip', 'wheel', ...flags, source.spec] }, {}, [
    ...mounts,
    ...source.mounts,
  ]);
  const made = `${bench.folder}/build/wheel`;
  const wheel =
    entryAt(made)?.isDirectory() && entriesOf(made).find((entry) => entry.isFile() && entry.name.endsWith('.whl'));
  if (built.problem || !wheel)
    throw new Error(`it could not be built, where it has no network: ${built.problem ?? 'it made no wheel'}`);
  return { wheel: `${BUILD}/wheel/${wheel.name}`, backend: fetched.stdout.trim() };
}

/** Installing a wheel runs none of its code. */
export async function installFromPypi(bench: Workbench, source: Source, settings: Settings): Promise<Installed> {
  if (source.file && statOf(source.file)?.isDirectory())
    throw new Error('a folder is no Python package: build a wheel, and name that');
  const built = source.file && !/\.whl$/i.test(source.file) ? await buildWheel(bench, source, settings) : undefined;
  const spec =
    built?.wheel ?? (source.file ? source.spec : source.spec.replace(/@latest$/, '').replace(/@(?=\d)/, '=='));
  const { stdout, problem } = await bench.download(python(INSTALL, spec), settings, source.mounts);
  if (problem) throw new Error(whyNotInstalled(problem, source));
  const { name, version, integrity, programs, site } = JSON.parse(stdout.trim().split('\n').at(-1) ?? '');
  const digest = source.file
    ? `sha256:${createHash('sha256').update(readFileSync(source.file)).digest('hex')}`
    : integrity;
  return {
    name,
    version,
    ...(digest && { integrity: digest }),
    installScripts: built ? [{ package: name, event: 'build', command: built.backend }] : [],
    programs: new Map(programs.map((program: string) => [program, `${site}/bin/${program}`])),
  };
}
