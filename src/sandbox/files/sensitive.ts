import path from 'node:path';
import { clientPlaces } from '../../launch/client-places.js';
import { entriesOf, homeFolders, realOf, textOf } from './paths.js';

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
export const GIT_PLACES = ['hooks', 'config', 'commondir', 'config.worktree'];

export const OWN_CONFIG = 'atalaya.config.json';
const OWN_LOCK = 'atalaya.lock';

const MOST_FOLDERS_SEARCHED = 5_000;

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

/** A client reads more than its list of servers from its own folder: hooks, tasks, rules. */
function ownFolder(segments: string[]): string[] {
  const literal = literalPart(segments);
  const isShared = literal.length === 2 && /^\.(github|config)$/.test(literal[0] ?? '');
  return literal.length === segments.length && literal.length > 1 && !isShared ? literal.slice(0, -1) : literal;
}

function placesOf(isProject: boolean, partOf: (segments: string[]) => string[]): string[] {
  const places = homeFolders()
    .flatMap((home) => clientPlaces({ home, cwd: '/' }))
    .filter(
      ({ scope, segments }) => (scope === 'project') === isProject && (partOf(segments).length > 0 || !segments[0]),
    )
    .map(({ folder, segments }) => path.join(isProject ? '' : folder, ...partOf(segments)));
  return [...new Set(places)];
}

export const pathsIn = (folder: string, names: string[]): string[] => names.map((name) => path.join(folder, name));

/** The user's own credentials, client configs and start-up files, wherever links lead them. */
export function sensitiveAtHome(): Sensitive & { clientFolders: string[] } {
  const homes = homeFolders();
  return {
    hidden: [...homes.flatMap((home) => pathsIn(home, CREDENTIALS)), ...SYSTEM_CREDENTIALS],
    frozen: [...homes.flatMap((home) => pathsIn(home, RUN_LATER)), ...placesOf(false, literalPart)],
    clientFolders: placesOf(false, ownFolder),
  };
}

/** The places in a folder that a server must not fill where they are empty. Another Atalaya may make the lock. */
export const guardedPlaces = (): string[] => [...RUN_LATER, OWN_CONFIG, ...placesOf(true, literalPart)];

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

/** Looks through folders and those below them, nearest first. */
export function sensitiveIn(writable: string[], readable: string[]): Sensitive {
  const frozenPlaces = [...RUN_LATER, OWN_CONFIG, OWN_LOCK, ...placesOf(true, ownFolder)];
  const byFirstName = (places: string[], name: string): string[] =>
    places.filter((place) => place === name || place.startsWith(`${name}/`));
  const found: Sensitive = { hidden: readable.flatMap((folder) => pathsIn(folder, CREDENTIALS)), frozen: [] };
  const firstNames = new Set([...CREDENTIALS, ...frozenPlaces].map((place) => place.split('/')[0]));
  const folders = new Set(writable);
  let searched = 0;
  for (const folder of folders) {
    if (++searched > MOST_FOLDERS_SEARCHED) break;
    for (const entry of entriesOf(folder)) {
      const { name } = entry;
      if (name === '.git') found.frozen.push(...gitPlacesOf(path.join(folder, name)));
      if (firstNames.has(name)) {
        found.hidden.push(...pathsIn(folder, byFirstName(CREDENTIALS, name)));
        found.frozen.push(...pathsIn(folder, byFirstName(frozenPlaces, name)));
      }
      const isWorthSearching = entry.isDirectory() && !name.startsWith('.') && name !== 'node_modules';
      if (isWorthSearching && !(folder === '/' && /^(proc|sys|dev|usr|etc|run|tmp)$/.test(name))) {
        folders.add(path.join(folder, name));
      }
    }
  }
  return found;
}

/** The sockets that programs on this machine listen on now. A read-only mount would not stop a connection. */
export function listeningSockets(): string[] {
  const bound = textOf('/proc/net/unix')?.match(/(?<=^\S+( +\w+){6} )\/.+/gm) ?? [];
  return [...new Set(bound)].map(realOf);
}
