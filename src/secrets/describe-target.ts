import path from 'node:path';
import type { LiveTarget } from '../model/target.js';
import { findSecrets, isSecretName } from './find.js';
import { createMask } from './mask.js';

export interface Description {
  /** A short form of the target. It keys pins and waivers, so it holds no folder of this machine. */
  name: string;
  /** The URL or command line, secrets masked. */
  source: string;
  /** The values that must not appear in any output, even when the server echoes them. */
  secrets: string[];
}

/** As a POSIX shell would need it typed. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./*-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

function secretsIn(text: string, holder?: string): string[] {
  return findSecrets(text, holder).map(({ span }) => text.slice(...span));
}

function secretValues(values: Record<string, string> = {}): string[] {
  return Object.entries(values).flatMap(([name, value]) => [
    ...secretsIn(value, name),
    ...(isSecretName(name) ? [value.replace(/^(?:bearer|basic|token)\s+/i, '')] : []),
  ]);
}

/** The parts of a URL that let someone in: its password, and query values with a secret's name. */
export function urlSecrets(url: URL): string[] {
  const userInfo = url.password || url.username;
  const query = [...url.searchParams].filter(([name]) => isSecretName(name) || name.toLowerCase() === 'key');
  return [
    ...(userInfo ? [userInfo] : []),
    ...query.flatMap(([, value]) => [value, encodeURIComponent(value)]),
    ...secretsIn(url.href),
  ];
}

export function describeTarget(target: LiveTarget, knownSecrets: readonly string[] = []): Description {
  if ('url' in target) {
    const url = URL.canParse(target.url) ? new URL(target.url) : undefined;
    // Nobody passes a long header for any reason but to get in, whatever the header is called.
    const tokens = Object.values(target.headers ?? {}).filter((value) => /^[\w.~+=-]{16,}$/.test(value));
    const secrets = [...knownSecrets, ...secretValues(target.headers), ...tokens, ...(url ? urlSecrets(url) : [])];
    const mask = createMask(secrets);
    const short = url ? `${url.host}${url.pathname.replace(/\/$/, '')}` : target.url;
    const source = mask(target.url).replace(/(?<=\/\/[^/@:]*:)[^/@]+(?=@)/, '***');
    return { name: target.name ?? mask(short), source, secrets };
  }
  const words = [target.command, ...(target.args ?? [])];
  const flagValues = words.filter((word, at) => {
    const flag = words[at - 1] ?? '';
    return /^--?[\w-]+$/.test(flag) && !word.startsWith('-') && isSecretName(flag.replace(/^-+/, ''));
  });
  const secrets = [...knownSecrets, ...secretValues(target.env), ...flagValues, ...secretsIn(words.join(' '))];
  const masked = words.map((word) => createMask(secrets)(word));
  const short = masked.map((word) => (path.isAbsolute(word) ? path.basename(word) : word)).join(' ');
  return { name: target.name ?? short, source: commandLine(masked), secrets };
}
