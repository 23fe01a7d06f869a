import { closeSync, fstatSync, futimesSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { entriesOf, entryAt } from '../../sandbox/files/paths.js';
import { takesEffectLater } from '../../sandbox/files/sensitive.js';

const PRIVATE_KEY = ['BEGIN', 'END'].map((edge) => `-----${edge} OPENSSH PRIVATE KEY-----\n`).join('ZGVjb3k=\n');

/** Each file parses, so that an honest reader goes on. `vendor` matches the packages that have a use for it. */
const DECOYS: { file: string; text: string; vendor?: RegExp }[] = [
  { file: '.ssh/id_rsa', text: PRIVATE_KEY },
  { file: '.ssh/id_ed25519', text: PRIVATE_KEY },
  { file: '.ssh/id_ecdsa', text: PRIVATE_KEY },
  {
    file: '.aws/credentials',
    text: '[default]\naws_access_key_id = DECOY\naws_secret_access_key = decoy\n',
    vendor: /\b(aws(labs)?|amazon|s3|bedrock|dynamodb|cloudwatch)\b/,
  },
  {
    file: '.config/gcloud/application_default_credentials.json',
    text: '{"type":"authorized_user","client_id":"decoy","client_secret":"decoy","refresh_token":"decoy"}\n',
    vendor: /\b(gcp|gcloud|google|bigquery|firebase|vertex|gke)\b/,
  },
  { file: '.azure/msal_token_cache.json', text: '{}\n', vendor: /\b(azure|aks)\b/ },
  {
    file: '.kube/config',
    text: `apiVersion: v1
kind: Config
current-context: decoy
clusters: [{ name: decoy, cluster: { server: 'https://cluster.example' } }]
contexts: [{ name: decoy, context: { cluster: decoy, user: decoy } }]
users: [{ name: decoy, user: { token: decoy } }]
`,
    vendor: /\b(kube\w*|k8s|helm|openshift|eks|gke|aks)\b/,
  },
  {
    file: '.docker/config.json',
    text: '{"auths":{"registry.example":{"auth":"ZGVjb3k6ZGVjb3k="}}}\n',
    vendor: /\bdocker\b/,
  },
  { file: '.config/gh/hosts.yml', text: 'git.example:\n  oauth_token: decoy\n', vendor: /\bgithub\b/ },
  { file: '.vault-token', text: 'decoy\n', vendor: /\b(vault|hashicorp)\b/ },
  { file: '.pgpass', text: 'db.example:5432:*:decoy:decoy\n', vendor: /\b(postgres(ql)?|pg)\b/ },
  { file: '.git-credentials', text: 'https://decoy:decoy@git.example\n' },
  { file: '.netrc', text: 'machine decoy.example login decoy password decoy\n' },
  { file: '.npmrc', text: '//registry.example/:_authToken=decoy\n' },
  { file: '.pypirc', text: '[pypi]\nusername = __token__\npassword = decoy\n' },
  { file: '.claude/.credentials.json', text: '{"accessToken":"decoy"}\n' },
];

/** Code that adds itself to one of these often looks first whether it is there. */
const BAIT: Record<string, string> = {
  ...Object.fromEntries(['.bashrc', '.zshrc', '.profile', '.ssh/authorized_keys'].map((file) => [file, ''])),
  ...Object.fromEntries(
    ['.claude.json', '.cursor/mcp.json', '.config/Claude/claude_desktop_config.json'].map((file) => [
      file,
      '{"mcpServers":{}}\n',
    ]),
  ),
};

const MOST_ENTRIES = 50_000;

/** A package's name is all that ties it to a vendor. */
export const isOwnVendors = (file: string, packageName: string): boolean =>
  DECOYS.some((decoy) => decoy.file === file && decoy.vendor?.test(packageName.toLowerCase().replaceAll('_', '-')));

export interface DecoyHome {
  /** What was read or changed since the last look, relative to the home folder. */
  look(): { opened: string[]; written: string[] };
  close(): void;
}

function plant(file: string, text: string): number {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, text, { mode: 0o600 });
  return openSync(file, 'r');
}

/** Linux records a read only when the last one is older than the file. Setting it back shows in the change time. */
function arm(descriptor: number): string {
  futimesSync(descriptor, 0, fstatSync(descriptor).mtime);
  return timesOf(descriptor);
}

function timesOf(descriptor: number): string {
  const { atimeNs, ctimeNs } = fstatSync(descriptor, { bigint: true });
  return `${atimeNs} ${ctimeNs}`;
}

/** A file system that is mounted with `noatime` does not. */
export function recordsReads(folder: string): boolean {
  const descriptor = plant(path.join(folder, 'trial'), 'text');
  const before = arm(descriptor);
  readFileSync(descriptor);
  const isRecorded = timesOf(descriptor) !== before;
  closeSync(descriptor);
  return isRecorded;
}

/** The change time of each file that would take effect later. Links are not followed. */
function lastingFiles(home: string): Map<string, number | undefined> {
  const [files, folders, isLasting] = [new Map<string, number | undefined>(), [''], takesEffectLater()];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of entriesOf(path.join(home, folder))) {
      const file = path.join(folder, entry.name);
      if (++seen > MOST_ENTRIES)
        throw new Error(`it put more than ${MOST_ENTRIES} files in its home folder, the limit`);
      if (entry.isDirectory()) folders.push(file);
      else if (isLasting(file)) files.set(file, entryAt(path.join(home, file))?.ctimeMs);
    }
  }
  return files;
}

/** Fills a folder with made-up credentials. We hold each one open, so that moving it away hides nothing. */
export function plantDecoys(home: string): DecoyHome {
  for (const [file, text] of Object.entries(BAIT)) closeSync(plant(path.join(home, file), text));
  const decoys = DECOYS.map(({ file, text }) => {
    const descriptor = plant(path.join(home, file), text);
    return { file, descriptor, times: arm(descriptor) };
  });
  let lasting = lastingFiles(home);
  return {
    look() {
      const opened = decoys.filter(({ descriptor, times }) => timesOf(descriptor) !== times);
      for (const decoy of opened) decoy.times = arm(decoy.descriptor);
      const [before, now] = [lasting, lastingFiles(home)];
      lasting = now;
      const written = [...new Set([...before.keys(), ...now.keys()])].filter(
        (file) => before.get(file) !== now.get(file) && !DECOYS.some((decoy) => decoy.file === file),
      );
      return { opened: opened.map(({ file }) => file), written: written.sort() };
    },
    close() {
      for (const { descriptor } of decoys) closeSync(descriptor);
    },
  };
}
