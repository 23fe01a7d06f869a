import { closeSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from '../../launch/programs.js';
import { isShell } from '../../launch/shell.js';
import {
  entriesOf,
  homeFolders,
  ifThere,
  realOf,
  resolveLinks,
  statOf,
  textOf,
  tooWideCheck,
  upFrom,
} from './paths.js';

const PROJECT_FILES = `package.json pyproject.toml setup.py requirements.txt deno.json go.mod Cargo.toml Gemfile
  composer.json pom.xml`.split(/\s+/);

/** What a shell script is likely to start. */
const INTERPRETERS = ['node', 'python3', 'uv'];

/** What version managers read in the home folder to choose a version. */
const VERSION_FILES = ['.tool-versions', '.python-version', '.config/mise'];

export const isProject = (folder: string): boolean => PROJECT_FILES.some((name) => statOf(path.join(folder, name)));

/** The words of a script's `#!` line. */
export function interpreterOf(file: string): string[] {
  const start = Buffer.alloc(256);
  ifThere(() => {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  });
  return /^#!([^\n\0]+)/.exec(start.toString())?.[1]?.trim().split(/\s+/) ?? [];
}

/** What a script needs around it. One that lies loose in the home folder gets its modules, and no more. */
export function projectOf(script: string): string[] {
  const isTooWide = tooWideCheck();
  const above = upFrom(path.dirname(realOf(script)));
  const modules = above
    .map((folder) => path.join(folder, 'node_modules'))
    .filter((folder) => path.basename(realOf(folder)) === 'node_modules' && statOf(folder));
  const manifest = above.map((folder) => path.join(folder, 'package.json')).filter(statOf);
  if (above.some((folder) => path.basename(folder) === 'node_modules')) return [script, ...modules];

  const candidates = above.filter((folder) => !isTooWide(folder));
  // The packages of a workspace are links into its root, which holds the modules.
  const workspace = candidates.findLast((folder) => modules.includes(`${folder}/node_modules`) && isProject(folder));
  const project = workspace ?? candidates.find(isProject) ?? candidates[0];
  return [script, ...(project ? [project] : manifest.slice(0, 1)), ...modules];
}

/** The Python that a virtual environment was made from. */
export function basePythonOf(environment: string): string | undefined {
  const folder = /^home\s*=\s*(.+)$/m.exec(textOf(`${environment}/pyvenv.cfg`) ?? '')?.[1];
  return folder && `${folder}/python3`;
}

/** The projects that `pip install -e` or `uv sync` tied into a virtual environment. */
function editableProjectsOf(environment: string): string[] {
  const isTooWide = tooWideCheck();
  return entriesOf(`${environment}/lib`)
    .map(({ name }) => `${environment}/lib/${name}/site-packages`)
    .flatMap((folder) => entriesOf(folder).map(({ name }) => `${folder}/${name}`))
    .filter((file) => /\.pth$|\/__editable__[^/]*\.py$/.test(file))
    .flatMap((file) => textOf(file)?.match(/^\/.+|(?<=')\/[^']+/gm) ?? [])
    .flatMap((source) => upFrom(path.resolve(source)).slice(0, 3).find(isProject) ?? [])
    .filter((project) => !isTooWide(realOf(project)));
}

/** `prefix/bin/program` needs its prefix, unless that is shared with the user's other files. */
function prefixOf(program: string): string[] {
  const [folder, prefix] = [path.dirname(program), path.resolve(program, '../..')];
  if (!/^(s?bin|shims)$/.test(path.basename(folder))) return [];
  if (path.basename(prefix) === '.local') return [folder, `${prefix}/lib`];
  if (tooWideCheck()(prefix)) return [folder];
  const versionFiles = folder.endsWith('/shims') ? VERSION_FILES : [];
  return [prefix, ...versionFiles.map((name) => path.join(homeFolders()[0], name))];
}

export interface Installation {
  /** Interpreters and programs, which the user runs outside too. */
  programs: string[];
  /** The server's own source. */
  projects: string[];
}

/** The paths that these commands need in order to start, through links, shims, `#!` lines and virtual environments. */
export function installationOf(commands: string[], searchPath: string | undefined, cwd: string): Installation {
  const found: Installation = { programs: [], projects: [] };
  const pending = new Set(commands);
  for (const command of pending) {
    const file = findProgram(command, searchPath, cwd);
    if (!file) continue;
    const { real, links } = resolveLinks(file);
    const steps = [...links.map((link) => link.path).filter((link) => statOf(link)?.isFile()), real];
    const prefixes = [...new Set(steps.flatMap(prefixOf))];
    const interpreter = interpreterOf(real).filter((word) => !/^-|=/.test(word));
    found.programs.push(file, ...prefixes);
    for (const word of interpreter) pending.add(word);

    if (interpreter.length > 0 && (prefixOf(real).length === 0 || real.includes('/node_modules/'))) {
      found.projects.push(...projectOf(real));
    }
    const isShellScript = interpreter.some((word) => isShell(path.basename(word)));
    if (isShellScript && commands.includes(command)) for (const name of INTERPRETERS) pending.add(name);
    if (/^uvx?$/.test(path.basename(real))) {
      pending
        .add(path.join(path.dirname(real), 'uv'))
        .add('python3')
        .add('python');
      found.programs.push(uvFolder('python'));
    }
    for (const prefix of prefixes) {
      const base = basePythonOf(prefix);
      if (base === undefined) continue;
      pending.add(`${prefix}/bin/python`).add(base);
      found.projects.push(...editableProjectsOf(prefix));
    }
  }
  return found;
}

/** Where uv keeps the Pythons, or the tools, that the user installed with it. */
export function uvFolder(kind: 'python' | 'tools'): string {
  const { UV_PYTHON_INSTALL_DIR, UV_TOOL_DIR, XDG_DATA_HOME } = process.env;
  const given = kind === 'python' ? UV_PYTHON_INSTALL_DIR : UV_TOOL_DIR;
  return given || path.join(XDG_DATA_HOME || path.join(homeFolders()[0], '.local/share'), 'uv', kind);
}
