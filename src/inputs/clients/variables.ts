import path from 'node:path';
import type { Client } from '../../launch/clients.js';

const BRACED =
  /\$\{\{\s{0,9}(?:secrets|inputs|env)\.(?<hub>[^\s{}]{1,200})\s{0,9}\}\}|\$?\{(?<kind>env|file):(?<of>[^{}]{1,500})\}|\$\{(?<plain>[^{}]{1,500})\}/;
const BARE = /\$(?<bare>[A-Za-z_]\w{0,200})|%(?<percent>[A-Za-z_]\w{0,200})%/;
const BRACED_ONLY = new RegExp(BRACED.source, 'g');
const BRACED_OR_BARE = new RegExp(`${BRACED.source}|${BARE.source}`, 'g');

export interface Surroundings {
  client: Client;
  env: Record<string, string | undefined>;
  overrides: Record<string, string>;
  /** The defaults of VS Code's `inputs`. */
  inputs: ReadonlyMap<string, string>;
  home: string;
  workspace: string;
  /** The folder of the config, or of its plugin. */
  folder: string;
}

export type Part =
  /** Text of the file itself, or a folder that it names. */
  | { is: 'text'; value: string }
  | { is: 'variable'; value: string; name: string; written: string }
  | { is: 'missing' | 'input'; name: string; written: string }
  | { is: 'refused'; written: string };

/** Says whether a `${NAME}` or `$NAME` is for the program that is started, not for the client. */
export type IsForProgram = (name: string, isBare: boolean) => boolean;

/** What is literal in a text: a placeholder gives way to its default, or to one that has no name. */
export function withoutPlaceholders(text: string): string {
  return text.replace(BRACED_ONLY, (written) => /:-(.*)\}$/s.exec(written)?.[1] || '{{}}');
}

function own(values: Record<string, string | undefined>, name: string): string | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}

function builtIn(name: string, { client, home, workspace, folder }: Surroundings): string | undefined {
  const values = {
    userHome: home,
    workspaceFolder: workspace,
    workspaceRoot: workspace,
    workspaceFolderBasename: path.basename(workspace),
    cwd: workspace,
    pathSeparator: path.sep,
    '/': path.sep,
    CLAUDE_PROJECT_DIR: workspace,
    workspacePath: process.cwd(),
    localWorkspaceFolder: workspace,
    containerWorkspaceFolder: workspace,
    CLAUDE_PLUGIN_ROOT: folder,
    CLAUDE_PLUGIN_DATA: path.join(home, '.claude/plugins/data', path.basename(folder)),
    PLUGIN_ROOT: folder,
    extensionPath: folder,
    __dirname: folder,
    ...(client.id === 'claude-desktop' && {
      DESKTOP: path.join(home, 'Desktop'),
      DOCUMENTS: path.join(home, 'Documents'),
      DOWNLOADS: path.join(home, 'Downloads'),
    }),
  };
  return own(values, name);
}

function resolve(match: RegExpExecArray, around: Surroundings, isForProgram: IsForProgram): Part {
  const [written] = match;
  const { hub, kind, of, plain, bare, percent } = match.groups ?? {};
  const literal: Part = { is: 'text', value: written };
  if (kind === 'file' || /^(command|config):(?!-)/.test(plain ?? '')) return { is: 'refused', written };

  const input = /^input:(?!-)(.+)/s.exec(plain ?? '')?.[1];
  const [name = '', ...rest] = (input ?? hub ?? of ?? plain ?? bare ?? percent ?? '').split(':-');
  const fallback = input ? around.inputs.get(name) : rest.length > 0 ? rest.join(':-') : undefined;
  const isInherited = input === undefined;
  const value = own(around.overrides, name) ?? (isInherited ? own(around.env, name) : undefined);

  const folder = plain === undefined || own(around.overrides, name) ? undefined : builtIn(name, around);
  if (folder !== undefined) return { is: 'text', value: folder };
  if (!input && !hub && !of) {
    if (!/^[A-Za-z_][\w.-]*$/.test(name) || isForProgram(name, plain === undefined)) return literal;
    // Without braces it may as well be part of a password or an escape in a URL.
    if (value === undefined && (percent || (bare && bare !== bare.toUpperCase()))) return literal;
  }
  if (value || (value === '' && fallback === undefined)) return { is: 'variable', value, name, written };
  if (fallback !== undefined) return { is: 'text', value: fallback };
  return { is: input ? 'input' : 'missing', name, written };
}

/** Values are put in once and never expanded again. No file is read and no command is run. */
export function expand(text: string, around: Surroundings, isForProgram: IsForProgram): Part[] {
  const parts: Part[] = [];
  let done = 0;
  for (const match of text.matchAll(around.client.expands === 'bare' ? BRACED_OR_BARE : BRACED_ONLY)) {
    parts.push({ is: 'text', value: text.slice(done, match.index) }, resolve(match, around, isForProgram));
    done = match.index + match[0].length;
  }
  parts.push({ is: 'text', value: text.slice(done) });
  return parts;
}
