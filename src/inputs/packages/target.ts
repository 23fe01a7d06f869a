import path from 'node:path';
import { UsageError } from '../../base/errors.js';
import { packageLaunchOf } from '../../launch/launchers.js';
import type { Ecosystem, PackageTarget } from '../../model/package.js';
import type { CommandTarget } from '../../model/target.js';
import { type Description, describeTarget, maskCommand } from '../../secrets/describe-target.js';

export const ARCHIVE = /\.(tgz|tar\.gz|whl)$/i;

/** The target that a word on the command line names, if that is a package. npm packs `.tgz`, and Python `.tar.gz`. */
export function packageTargetOf(word: string): PackageTarget | undefined {
  if (/^(npm|pypi):/i.test(word)) return { package: word };
  if (!ARCHIVE.test(word) || word.includes('://')) return undefined;
  return { package: `${/\.tgz$/i.test(word) ? 'npm' : 'pypi'}:${word}` };
}

export interface Spec {
  ecosystem: Ecosystem;
  spec: string;
  /** The archive or folder, when it is on this machine. */
  file?: string;
}

export function specOf(target: PackageTarget): Spec {
  const [, prefix, spec = ''] = /^(npm|pypi):\s*(.*?)\s*$/is.exec(target.package) ?? [];
  if (!prefix || !spec || spec.startsWith('-')) {
    throw new UsageError('a package is npm:NAME@VERSION or pypi:NAME==VERSION, or an archive after npm: or pypi:');
  }
  const isLocal = /^([./~]|file:)/.test(spec) || (ARCHIVE.test(spec) && !spec.includes('://'));
  const file = spec.replace(/^file:(\/\/)?/, '').replace(/^~(?=\/)/, () => process.env.HOME ?? '~');
  return { ecosystem: prefix.toLowerCase() as Ecosystem, spec, ...(isLocal && { file: path.resolve(file) }) };
}

/** Its name has no version, so that a new version meets the old one's pin. `command` is how a client would start it. */
export function describePackage(target: PackageTarget): Description & { command: CommandTarget } {
  const { ecosystem, spec, file } = specOf(target);
  const { args = [], env } = target;
  const command = { command: ecosystem === 'npm' ? 'npx' : 'uvx', args: [spec, ...args], ...(env && { env }) };
  const { secrets } = describeTarget(command);
  const [, shown = '', ...shownArgs] = maskCommand([command.command, ...command.args], secrets);
  const name = file
    ? shown
    : (packageLaunchOf({ command: command.command, args: [shown] })?.packages[0]?.name ?? shown);
  return {
    name: target.name ?? `${ecosystem}:${name}`,
    source: [`${ecosystem}:${shown}`, ...shownArgs].join(' '),
    secrets,
    command,
  };
}
