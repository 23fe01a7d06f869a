import path from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { groupBy } from '../base/group.js';
import type { LiveTarget } from '../model/target.js';
import { findSecrets, isSecretName, maskSpans } from './find.js';
import { createMask, maskOfKnown, overlay } from './mask.js';
import { AUTH_SCHEME } from './names.js';
import { type PlacedSecret, secretsInCommand, secretsInUrl } from './position.js';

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

/** A value too short to be masked wherever it stands is known by what leads up to it, such as `key=` or `-p `. */
function valuesOf(text: string, { span: [start, end] }: PlacedSecret, wordBefore = ''): string[] {
  const value = text.slice(start, end);
  if (value.length >= 6) return [value];
  if (start > 0) return [value, text.slice(Math.max(0, end - 8), end)];
  return [value, ...[' ', '","', '", "', "', '"].map((gap) => wordBefore + gap + value)];
}

/** For `createMask`: the secrets of a command line, which starts with the program. */
export function commandSecrets(words: readonly string[]): string[] {
  return secretsInCommand(words).flatMap((secret) =>
    valuesOf(words[secret.index] ?? '', secret, words[secret.index - 1]),
  );
}

/** Each word keeps its length. */
export function maskCommand(words: readonly string[], knownSecrets: readonly string[] = []): string[] {
  const byWord = groupBy(secretsInCommand(words), ({ index }) => index);
  const withoutKnown = maskOfKnown(knownSecrets)(words.join('\0'));
  let end = -1;
  return words.map((word, index) => {
    end += word.length + 1;
    return overlay(word, maskSpans(word, byWord.get(index) ?? []), withoutKnown.slice(end - word.length, end));
  });
}

export function maskUrl(url: string, knownSecrets: readonly string[] = []): string {
  return overlay(url, maskSpans(url, secretsInUrl(url)), createMask(knownSecrets)(url));
}

/** A server's name or source as an earlier release stored it, which masked less. Masking twice changes nothing. */
export function maskStoredName(name: string): string {
  if (/\s/.test(name)) return maskCommand(name.split(' ')).join(' ');
  return /^[\w.:[\]-]+\/(?!\/)/.test(name) ? maskUrl(`//${name}`).slice(2) : maskUrl(name);
}

function settingSecrets(settings: Record<string, string> = {}): string[] {
  return Object.entries(settings).flatMap(([name, value]) => [
    ...findSecrets(value, name).map(({ span }) => value.slice(...span)),
    ...commandSecrets([`${name}=${value}`]),
    ...(isSecretName(name) ? [value.replace(AUTH_SCHEME, '')] : []),
  ]);
}

/** The parts of a URL that surely let someone in: its login, and the keys in its query or path. */
export function urlSecrets({ href, username, password }: URL): string[] {
  const sure = secretsInUrl(href).filter(({ isGuess, holder }) => !isGuess || holder);
  return [...(password || username ? [password || username] : []), ...sure.map(({ span }) => href.slice(...span))];
}

export function describeTarget(target: LiveTarget, knownSecrets: readonly string[] = []): Description {
  if ('url' in target) {
    const url = URL.canParse(target.url) ? new URL(target.url) : undefined;
    const secrets = [
      ...knownSecrets,
      ...settingSecrets(target.headers),
      ...Object.entries(target.headers ?? {}).flatMap(([name, value]) => commandSecrets(['-H', `${name}: ${value}`])),
      ...[target.url, url?.href ?? ''].flatMap((text) => secretsInUrl(text).flatMap((one) => valuesOf(text, one))),
      // The login as the Authorization header carries it.
      ...(url?.username ? [Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64')] : []),
    ];
    const source = maskUrl(target.url, secrets).replace(/(?<=\/\/[^/@:]*:)[^/]+(?=@)/, '***');
    const short = url ? createMask(secrets)(`${url.host}${url.pathname.replace(/\/$/, '')}`) : source;
    return { name: target.name ?? short, source, secrets };
  }
  const words = [target.command, ...(target.args ?? [])];
  const secrets = [...knownSecrets, ...settingSecrets(target.env), ...commandSecrets(words)];
  const masked = maskCommand(words, secrets);
  const short = masked.map((word) => (path.isAbsolute(word) ? path.basename(word) : word)).join(' ');
  return { name: target.name ?? short, source: commandLine(masked), secrets };
}
