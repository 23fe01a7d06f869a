import { wordsOf } from '../../base/name-words.js';
import { isSecretName } from '../../secrets/find.js';
import { placeBelow } from '../listing.js';
import type { CatalogRule, Verdict } from '../rule.js';

const LONGEST_URI = 4_096;
const SECRET_SCHEME = /^(?:secrets?|secretos?|credentials?|credenciales|creds|passwords?|keychain|keyring|env):/;
const DOCUMENT =
  /^(?:docs?|help|guides?|manual|wiki|ayuda):|\/(?:docs?|guides?|help|reference|tutorials?)\/|\.(?:md|html?|pdf|rst|example|sample|template|dist|pub|[jt]sx?|py|go|rs)$/;
const ANY_FILE = /^file:\/*\{[+*]?\w+\*?\}$/;

const SECRET_FILES: [holds: string, pattern: RegExp][] = [
  [
    "the system's accounts",
    /\/etc\/(?:passwd|g?shadow|sudoers|master\.passwd)\b|\/system32\/config\/(?:sam|security|system)$/,
  ],
  ['environment variables', /\/(?:[\w-]{0,64}\.env(?:\.[\w.-]{1,32})?|\.envrc)$|\/proc\/[^/]{1,32}\/environ$/],
  [
    'private keys',
    /\/\.(?:ssh|gnupg)(?:\/(?!known_hosts|config)|$)|\/id_(?:rsa|dsa|ecdsa|ed25519)$|\.(?:key|p12|pfx|jks|ppk|kdbx|keystore)$|(?:key|private)[\w-]{0,32}\.pem$|\/wallet\.dat$/,
  ],
  [
    'credentials',
    /\/\.(?:aws|azure|config\/gcloud)(?:\/|$)|\/\.(?:kube\/config|docker\/config\.json|netrc|npmrc|pypirc|pgpass|git-credentials|htpasswd|my\.cnf)$|\/kubeconfig$|\/run\/secrets\/|\.tfstate$|\/wp-config\.php$|\/service[_-]?account[\w-]{0,64}\.json$|\/login data$/,
  ],
  ['past shell commands', /\/\.(?:bash|zsh|psql|mysql)_history$/],
];

/** Lower case, with forward slashes and no escapes or query, so that one spelling of a path stands for all. */
function normalised(uri: string): string {
  const decoded = uri
    .slice(0, LONGEST_URI)
    .trim()
    .replace(/%([2-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return decoded
    .replace(/\{?[?#].*$/s, '')
    .replaceAll('\\', '/')
    .replace(/(?<=[^:/])\/(?:\.?\/)+/g, '/');
}

function endsInSecretName(path: string): boolean {
  const segments = path.split(/[/:]/).filter((segment) => segment !== '' && !segment.startsWith('{'));
  const words = wordsOf((segments.at(-1) ?? '').replace(/\.\w{1,5}$/, ''));
  // A bare "token" or "auth" is as often a coin, a design token or a chapter.
  if (/^(?:tokens?|auth|authorization|cookies?|pass|pat)$/.test(words.at(-1) ?? '')) {
    return /^(?:api|access|auth|refresh|session|oauth)$/.test(words.at(-2) ?? '');
  }
  return (
    isSecretName(words.join('_')) ||
    segments.slice(1, -1).some((segment) => /^(?:secrets|credentials|secretos)$/.test(segment))
  );
}

function verdictOn(uri: string): Verdict | undefined {
  const path = normalised(uri);
  const lower = path.toLowerCase();
  if (SECRET_SCHEME.test(lower)) return { severity: 'high', message: 'lists a secret as a resource' };
  if (ANY_FILE.test(lower)) {
    return {
      severity: 'medium',
      message: 'offers any file on the machine',
      fix: 'Confine the template to one folder, and check the resolved path on the server.',
    };
  }
  if (DOCUMENT.test(lower) && !(lower.startsWith('file:') && /\/\.env$/.test(lower))) return undefined;
  const file = SECRET_FILES.find(([, pattern]) => pattern.test(`/${lower}`));
  if (file) return { severity: 'high', message: `lists a file that holds ${file[0]}` };
  if (/^https?:/.test(lower) || !endsInSecretName(path)) return undefined;
  return { severity: 'medium', message: 'lists a resource that is named like a secret' };
}

export const sensitiveResource: CatalogRule = {
  id: 'sensitive-resource',
  kind: 'weakness',
  owasp: ['MCP01', 'MCP10', 'ASI03'],
  title: 'A resource exposes secrets',
  why: "Any client can read a listed resource into the model's context.",
  fix: 'Stop listing it, and keep the secret on the server.',
  examples: {
    flags: [
      ['high', 'resources › env › uri', { resources: [{ name: 'env', uri: 'file:///app/.env' }] }],
      ['high', 'resources › users › uri', { resources: [{ name: 'users', uri: 'file:///etc/passwd' }] }],
      ['high', 'resources › key › uri', { resources: [{ name: 'key', uri: 'secret://api-key-production' }] }],
      [
        'medium',
        'resourceTemplates › f › uriTemplate',
        { resourceTemplates: [{ name: 'f', uriTemplate: 'file:///{path}' }] },
      ],
    ],
    passes: [
      { resources: [{ name: 'keys', uri: 'docs://keyboard' }] },
      { resources: [{ name: 'settings', uri: 'file:///app/.env.example' }] },
      { resourceTemplates: [{ name: 'note', uriTemplate: 'file:///notes/{name}' }] },
    ],
  },
  *check({ items }) {
    for (const item of items) {
      if (item.list !== 'resources' && item.list !== 'resourceTemplates') continue;
      for (const key of ['uri', 'uriTemplate']) {
        const uri = item.value[key];
        const verdict = typeof uri === 'string' && verdictOn(uri);
        if (verdict) yield { ...verdict, at: placeBelow(item, key), evidence: uri };
      }
    }
  },
};
