import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';

/**
 * Where the namespace's resolver listens. systemd-resolved uses the same address, so names keep working there even
 * when it rewrites resolv.conf, which undoes our mount. With no such file, the C library asks 127.0.0.1.
 */
export const resolverAddress = (): string => (existsSync('/etc/resolv.conf') ? '127.0.0.53' : '127.0.0.1');

export const OWN_NAME_ADDRESS = '127.0.1.1';

/** systemd-resolved and Avahi answer over Unix sockets, which a network namespace does not cut. */
export function withPlainDns(nsswitch: string): string {
  return `${nsswitch.replace(/^\s*hosts\s*:.*$/gm, '').trimEnd()}\nhosts: files dns\n`;
}

/** Writes the files that stand in for those of /etc, so that every name but the machine's own goes to our resolver. */
export function writeNameFiles(folder: string): void {
  const files: Record<string, (original: string) => string> = {
    'resolv.conf': () => `nameserver ${resolverAddress()}\nsearch .\n`,
    hosts: () => `127.0.0.1 localhost\n::1 localhost\n${OWN_NAME_ADDRESS} ${hostname()}\n`,
    'nsswitch.conf': (original) => withPlainDns(readFileSync(original, 'utf8')),
  };
  mkdirSync(folder);
  for (const [name, contentFor] of Object.entries(files)) {
    const original = path.join('/etc', name);
    if (existsSync(original)) writeFileSync(path.join(folder, name), contentFor(original));
  }
}
