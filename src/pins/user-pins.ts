import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { dataFolder } from '../base/data-folder.js';
import { serverId } from '../model/server-id.js';
import type { LiveTarget } from '../model/target.js';
import { describeTarget } from '../secrets/describe-target.js';

export function userPinsFolder(): string {
  return path.join(dataFolder(), 'pins');
}

/** The lock file in which `run` keeps one server's pin. The hash keeps apart names that a file system would confuse. */
export function userPinFile(name: string): string {
  const readable = name.replace(/[^\w-]+/g, '_').slice(0, 40);
  const hash = createHash('sha256').update(name).digest('hex').slice(0, 12);
  return path.join(userPinsFolder(), `${readable}-${hash}.json`);
}

/** What `run` calls a server. Where the short form could stand for several, such as `node index.js`, it adds a hash. */
export function gatewayName(target: LiveTarget): string {
  const { name, source } = describeTarget(target);
  if (target.name !== undefined) return name;
  const [words, folder] =
    'url' in target ? [[], ''] : [[target.command, ...(target.args ?? [])], path.resolve(target.cwd ?? '')];
  const isFile = (file: string): boolean => existsSync(file) && statSync(file).isFile();
  const needsFolder = words.some((word) => !path.isAbsolute(word) && isFile(path.join(folder, word)));
  if (!needsFolder && name.length >= source.length) return name;
  return `${name} #${serverId(source, needsFolder ? folder : '').slice(0, 6)}`;
}
