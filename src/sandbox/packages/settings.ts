import { homedir } from 'node:os';
import path from 'node:path';
import { findProgram } from '../../launch/programs.js';
import { type Grant, pathsNamedBy, readOnly } from '../files/grants.js';
import type { Mount } from '../files/mounts.js';
import { expandHome, realOf, textOf, upFrom } from '../files/paths.js';

/** How the user reaches their registries. */
export interface Settings {
  env: Record<string, string>;
  /** Their settings files, each at its usual path. */
  mounts: Mount[];
  grants: Grant[];
}

export interface RegistrySettings {
  /** For any step that runs a package's code. */
  open: Settings;
  /** With the credentials, if there are any. Only for a step that runs none of it. */
  secret: Settings | undefined;
}

const NETWORK = /^((https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|\w+_(CA_CERTS|CA_BUNDLE|CAINFO))$/i;

/** npm puts all of its config into the environment of what it starts, so only these count as the user's. */
const NPM =
  /^npm_config_((@.+:)?registry|(https?[_-])?proxy|noproxy|ca(file)?|(user|global)config|strict[_-]ssl|ignore[_-]scripts|(prefer[_-])?offline|before|(min[_-]release|fetch|allow)[_-].+)$/i;
const PYTHON =
  /^(UV_(?!(CACHE|TOOL|TOOL_BIN|PYTHON_INSTALL)_DIR|ENV_FILE|PUBLISH)\w+|PIP_(\w*INDEX\w*|CERT|FIND_LINKS|PROXY|TRUSTED_HOST|CONFIG_FILE)|XDG_CONFIG_HOME)$/;
const CREDENTIAL_VARIABLE =
  /^(npm_config_(.*[:_])?_?(auth|authToken|password|username)|UV_\w+_(USERNAME|PASSWORD|TOKEN))$/i;
const USUAL_TOKENS = ['NPM_TOKEN', 'NODE_AUTH_TOKEN'];
const CREDENTIAL_LINE = /^\s*"?([^=]*:)?(_auth|_authToken|_password|username|key(file)?|client-cert)"?\s*=/i;

export const withoutLogin = (text: string): string => text.replace(/(\bhttps?:\/\/)[^\s/"']*@/gi, '$1');

/** A proxy's password stays, because nothing can be fetched without it. A comment may hold an old token. */
function withoutCredentials(text: string): string {
  return text
    .split(/\r?\n/)
    .filter((line) => !CREDENTIAL_LINE.test(line) && !/^\s*[#;]/.test(line))
    .map((line) => (/^[^=]*proxy\s*=/i.test(line) ? line : withoutLogin(line)))
    .join('\n');
}

const holdsCredentials = (text: string): boolean =>
  text.split(/\r?\n/).some((line) => !/^\s*[#;]/.test(line) && withoutCredentials(line) !== line);

const variablesIn = (text: string): string[] => text.match(/(?<=\$\{)\w+/g) ?? [];

function npmSetting(env: NodeJS.ProcessEnv, name: string): string | undefined {
  return env[`npm_config_${name}`] || env[`NPM_CONFIG_${name.toUpperCase()}`];
}

interface SettingsFile {
  path: string;
  text: string;
  /** A project's file may be hostile, so it cannot ask for the user's variables. */
  isUsers: boolean;
}

function settingsFiles(ecosystem: 'npm' | 'pypi', env: NodeJS.ProcessEnv, cwd: string): SettingsFile[] {
  const config = env.XDG_CONFIG_HOME || path.join(homedir(), '.config');
  const prefix = path.resolve(realOf(findProgram('node', env.PATH) ?? process.execPath), '../..');
  const project = upFrom(cwd).find((folder) => textOf(`${folder}/package.json`) !== undefined) ?? cwd;
  const own =
    ecosystem === 'npm'
      ? [
          npmSetting(env, 'userconfig') ?? '~/.npmrc',
          npmSetting(env, 'globalconfig') ?? `${prefix}/etc/npmrc`,
          '/etc/npmrc',
        ]
      : [
          env.UV_CONFIG_FILE ?? `${config}/uv/uv.toml`,
          '/etc/uv/uv.toml',
          env.PIP_CONFIG_FILE ?? `${config}/pip/pip.conf`,
          '~/.pip/pip.conf',
          '/etc/pip.conf',
        ];
  const users = own.map((file) => path.resolve(cwd, expandHome(file)));
  return [...new Set([...users, ...(ecosystem === 'npm' ? [path.join(project, '.npmrc')] : [])])].flatMap((file) => {
    const text = textOf(file)?.replace(/^\ufeff/, '');
    return text === undefined ? [] : { path: file, text, isUsers: users.includes(file) };
  });
}

function settingsOf(
  files: SettingsFile[],
  variables: [string, string][],
  env: NodeJS.ProcessEnv,
  cwd: string,
): Settings {
  const asked = files.flatMap(({ text, isUsers }) =>
    variablesIn(text).filter((name) => isUsers || USUAL_TOKENS.includes(name)),
  );
  const certificates = files.flatMap(
    ({ text }) => text.match(/(?<=(file|cert)\s*=\s*"?)[~/].*\.(pem|crt|cer|key)\b/g) ?? [],
  );
  const places = variables.filter(([name]) => /CA|CERT|FIND_LINKS|^UV_PYTHON$/i.test(name)).map(([, value]) => value);
  return {
    env: Object.fromEntries([...variables, ...asked.flatMap((name) => (env[name] ? [[name, env[name]]] : []))]),
    mounts: files.map((file) => ({ kind: 'text', path: file.path, text: file.text })),
    grants: readOnly(
      'project',
      [...certificates, ...places].flatMap((word) => pathsNamedBy(word, cwd)),
    ),
  };
}

/** The registry, proxy and certificate settings that npm or uv would use in this environment and folder. */
export function registrySettings(ecosystem: 'npm' | 'pypi', env: NodeJS.ProcessEnv, cwd: string): RegistrySettings {
  const files = settingsFiles(ecosystem, env, cwd);
  const isOwn = (name: string): boolean =>
    ecosystem === 'npm' ? NPM.test(name) || (CREDENTIAL_VARIABLE.test(name) && /^npm/i.test(name)) : PYTHON.test(name);
  const variables = Object.entries(env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && (NETWORK.test(entry[0]) || isOwn(entry[0])),
  );
  const openVariables = variables
    .filter(([name]) => !CREDENTIAL_VARIABLE.test(name))
    .map(([name, value]): [string, string] => [name, /proxy$/i.test(name) ? value : withoutLogin(value)]);
  const openFiles = files.map((file) => ({ ...file, text: withoutCredentials(file.text) }));

  const secret = settingsOf(files, variables, env, cwd);
  const logins = ecosystem === 'pypi' ? ['~/.netrc', '~/.local/share/uv/credentials/credentials.toml'] : [];
  for (const file of logins.map(expandHome)) {
    const text = textOf(file);
    if (text) secret.mounts.push({ kind: 'text', path: file, text });
  }
  const hasCredentials =
    secret.mounts.length > files.length ||
    files.some(({ text }) => holdsCredentials(text)) ||
    String(variables) !== String(openVariables);
  return { open: settingsOf(openFiles, openVariables, env, cwd), secret: hasCredentials ? secret : undefined };
}

/** A server's environment without what logs in to a registry. It keeps a token that was set for the server itself. */
export function withoutRegistryLogin(
  env: NodeJS.ProcessEnv,
  { open, secret }: RegistrySettings,
  ownVariables: string[],
): NodeJS.ProcessEnv {
  const isLogin = (name: string): boolean =>
    CREDENTIAL_VARIABLE.test(name) ||
    (!ownVariables.includes(name) &&
      !(name in open.env) &&
      (USUAL_TOKENS.includes(name) || name in (secret?.env ?? {})));
  return Object.fromEntries(
    Object.entries(env)
      .filter(([name]) => !isLogin(name))
      .map(([name, value = '']) => [
        name,
        /^(npm_config|UV|PIP)_(?!.*proxy$)/i.test(name) ? withoutLogin(value) : value,
      ]),
  );
}
