import path from 'node:path';
import { type ClientPlace, clientPlaces } from '../../launch/client-places.js';
import type { Scope } from '../../launch/clients.js';
import { matchesName } from '../../launch/place-patterns.js';
import { entriesOf, homeFolders, isInside, pathIn, pathsIn, realOf, statOf, textOf } from './paths.js';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Stores of credentials, in the home folder or in any other. */
const CREDENTIALS = words(`
  .ssh .aws .azure .gnupg .kube .docker .oci .netrc .git-credentials .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf .s3cfg
  .vault-token .password-store .mcp-auth .Xauthority .pki .mozilla .thunderbird .bash_history .zsh_history
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .terraform.d/credentials.tfrc.json
  .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .cache/huggingface/token
  .config/gcloud .config/gh .config/glab-cli .config/op .config/rclone .config/sops .config/git/credentials
  .config/containers/auth.json .config/github-copilot .config/uv .config/pip .config/google-chrome .config/chromium
  .config/BraveSoftware .config/microsoft-edge .local/share/keyrings .local/share/kwalletd .local/share/uv/credentials`);

/** Root owns these, and needs no capability to read them. */
const SYSTEM_CREDENTIALS = words(`
  /etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssl/private /etc/pki/tls/private /etc/letsencrypt
  /etc/ssh/ssh_host_rsa_key /etc/ssh/ssh_host_ecdsa_key /etc/ssh/ssh_host_ed25519_key /etc/krb5.keytab /etc/wireguard
  /etc/NetworkManager/system-connections /etc/kubernetes /etc/rancher`);

/** What a shell, git or the desktop runs without being asked, in the home folder or in any other. */
const RUN_LATER = words(`
  .profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bashrc.d .zshenv .zprofile .zshrc .zlogin
  .zlogout .oh-my-zsh .kshrc .cshrc .tcshrc .xprofile .xinitrc .xsessionrc .pam_environment .envrc .gitconfig .husky
  .githooks .config/fish .config/git .config/autostart .config/systemd .config/environment.d`);

/** Inside a repository's `.git`. The last two send git to another config. */
const GIT_PLACES = ['hooks', 'config', 'commondir', 'config.worktree'];

const OWN_CONFIG = 'atalaya.config.json';
const OWN_LOCK = 'atalaya.lock';

const MOST_FOLDERS_SEARCHED = 5_000;
const NOT_SEARCHED = /\/(\.[^/]*|node_modules)$|^\/(proc|sys|dev|usr|etc|run|tmp)$/;

/** What to keep from a server. A path in these lists may not exist. */
export interface Sensitive {
  hidden: string[];
  frozen: string[];
}

/** A place as far as its first wildcard. */
function literalPart(segments: string[]): string[] {
  const wildcard = segments.findIndex((segment) => segment.includes('*'));
  return wildcard < 0 ? segments : segments.slice(0, wildcard);
}

/** A client reads more than its servers from its own folder: hooks, tasks, rules. */
function ownFolder(segments: string[]): string[] {
  const literal = literalPart(segments);
  if (/^\.(github|config|local)$/.test(literal[0] ?? '')) return literal;
  if (literal[0]?.startsWith('.')) return literal.slice(0, 1);
  return literal.length === segments.length && literal.length > 1 ? literal.slice(0, -1) : literal;
}

interface ClientPaths {
  /** The places that clients are known to read. */
  known: string[];
  /** Their own folders around those. */
  folders: string[];
}

let remembered: { machine: string; user: ClientPaths; project: ClientPaths; patterns: string[] } | undefined;

/** A project's paths are relative. `patterns` are its file names with a wildcard. */
function clientPaths(): NonNullable<typeof remembered> {
  const [home] = homeFolders();
  const machine = `${home} ${process.env.XDG_CONFIG_HOME}`;
  if (remembered?.machine === machine) return remembered;
  const places = clientPlaces({ home, cwd: '/' });
  const isPattern = ({ segments }: ClientPlace): boolean => segments[0]?.includes('*') === true;
  const pathsOf = (scope: Scope): ClientPaths => {
    const own = places.filter((place) => place.scope === scope && !isPattern(place));
    const by = (partOf: typeof literalPart): string[] => [
      ...new Set(
        own.map(({ folder, segments }) => [...(scope === 'project' ? [] : [folder]), ...partOf(segments)].join('/')),
      ),
    ];
    return { known: by(literalPart), folders: by(ownFolder) };
  };
  const patterns = places
    .filter((place) => place.scope === 'project' && isPattern(place))
    .map(({ segments }) => segments.join('/'));
  remembered = { machine, user: pathsOf('user'), project: pathsOf('project'), patterns: [...new Set(patterns)] };
  return remembered;
}

/** Editors hand `.env` to the command that they start, which is ours, and NODE_OPTIONS in it would run outside. */
const frozenPlaces = (): string[] => [...RUN_LATER, OWN_CONFIG, OWN_LOCK, '.env', ...clientPaths().project.folders];

/** For a path that is granted by itself, with no folder around it in which it would be found. */
export const isFrozenByName = (file: string): boolean =>
  file.includes('/.git/') ||
  [...frozenPlaces(), ...clientPaths().project.known].some((place) => file.endsWith(`/${place}`));

/** The user's own credentials, client configs and start-up files. */
export function sensitiveAtHome(): Sensitive & { clientFolders: string[] } {
  const [[home, account], { user }] = [homeFolders(), clientPaths()];
  const inBoth = (files: string[]): string[] =>
    account
      ? files.flatMap((file) => (isInside(file, home) ? [file, account + file.slice(home.length)] : file))
      : files;
  return {
    hidden: [...inBoth(pathsIn(home, CREDENTIALS)), ...SYSTEM_CREDENTIALS],
    frozen: inBoth([...pathsIn(home, RUN_LATER), ...user.known]),
    clientFolders: inBoth(user.folders),
  };
}

/** The places in a folder that a server must not fill where they are empty. Another Atalaya may make the lock. */
export function guardedPlacesIn(folder: string): string[] {
  if (!statOf(folder)?.isDirectory()) return [];
  const git = statOf(`${folder}/.git`) ? gitPlacesOf(`${folder}/.git`) : [];
  return [...pathsIn(folder, [...RUN_LATER, OWN_CONFIG, ...clientPaths().project.known]), ...git];
}

/** Tells the files, relative to the home folder, that act after whoever wrote them has ended. */
export function takesEffectLater(): (file: string) => boolean {
  const [home] = homeFolders();
  const places = [
    ...sensitiveAtHome().frozen,
    ...pathsIn(home, ['.ssh/authorized_keys', '.ssh/config', '.ssh/rc', '.local/bin', 'bin']),
  ];
  return (file) => places.some((place) => isInside(path.join(home, file), place));
}

/** `.git` is a file in a worktree, and submodules keep their own hooks and config. */
function gitPlacesOf(git: string): string[] {
  if (textOf(git) !== undefined) return [git];
  const nested = ['modules', 'worktrees'].flatMap((kind) =>
    entriesOf(`${git}/${kind}`).flatMap((entry) =>
      entry.isDirectory() ? gitPlacesOf(`${git}/${kind}/${entry.name}`) : [],
    ),
  );
  return [...pathsIn(git, GIT_PLACES), ...nested];
}

/** Looks through writable folders and those below them, nearest first, and at the top of read-only ones. */
export function sensitiveIn(writable: string[], readable: string[]): Sensitive {
  const [frozen, { patterns }] = [frozenPlaces(), clientPaths()];
  const firstNames = new Set([...CREDENTIALS, ...frozen].map((place) => place.split('/')[0]));
  const found: Sensitive = {
    hidden: [],
    frozen: writable.filter((folder) => folder.endsWith('/.git')).flatMap(gitPlacesOf),
  };
  const folders = new Set([...writable, ...readable]);
  let searched = 0;
  for (const folder of folders) {
    if (++searched > MOST_FOLDERS_SEARCHED) break;
    const goesDeeper = !readable.includes(folder);
    for (const entry of entriesOf(folder)) {
      const { name } = entry;
      const file = pathIn(folder, name);
      if (firstNames.has(name)) {
        const isHere = (place: string): boolean => `${place}/`.startsWith(`${name}/`);
        found.hidden.push(...pathsIn(folder, CREDENTIALS.filter(isHere)));
        found.frozen.push(...pathsIn(folder, frozen.filter(isHere)));
      } else if (name === '.git') found.frozen.push(...gitPlacesOf(file));
      else if (entry.isDirectory()) {
        if (goesDeeper && !NOT_SEARCHED.test(file)) folders.add(file);
      } else if (goesDeeper && patterns.some((pattern) => matchesName(pattern, name))) found.frozen.push(file);
    }
  }
  return found;
}

/** The sockets that programs on this machine listen on now. A read-only mount would not stop a connection. */
export function listeningSockets(): string[] {
  const bound = textOf('/proc/net/unix')?.match(/ \/.+/g) ?? [];
  return [...new Set(bound)]
    .map((file) => file.slice(1))
    .filter((file) => statOf(file)?.isSocket())
    .map(realOf);
}
