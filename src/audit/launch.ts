import { homedir } from 'node:os';
import path from 'node:path';
import type { ServerEntry } from '../inputs/clients/entry.js';
import { runWrapperOf } from '../launch/run-wrapper.js';
import type { Launch } from '../model/report.js';
import type { LiveTarget } from '../model/target.js';
import { describeTarget, maskCommand } from '../secrets/describe-target.js';
import { createMask, maskJson } from '../secrets/mask.js';
import { valuesThatChangeWhatRuns } from './consent.js';

/** A lock is shared, so it says `.` and `~` for the folders that differ from one machine to the next. */
function withoutFolder(word: string, folder: string, short: string): string {
  if (folder === path.parse(folder).root) return word;
  const [, flag = '', value = ''] = /^(-[\w-]+=)?(.*)$/s.exec(word) ?? [];
  const isInside = value === folder || value.startsWith(folder + path.sep);
  return isInside ? flag + short + value.slice(folder.length).replaceAll(path.sep, '/') : word;
}

function withoutEmpty(launch: Launch): Launch {
  return Object.fromEntries(Object.entries(launch).filter(([, value]) => Object.keys(value ?? {}).length > 0));
}

/** How a server that was named on the command line starts. Its headers are the auditor's own, so they are no part of it. */
export function launchOfTarget(target: LiveTarget): Launch {
  const { source, secrets } = describeTarget(target);
  if ('url' in target) return { url: source };
  const program = target.command === process.execPath ? 'node' : target.command;
  const here = path.resolve(target.cwd ?? '');
  const [command, ...args] = maskCommand([program, ...(target.args ?? [])], secrets).map((word) =>
    withoutFolder(here === homedir() ? word : withoutFolder(word, here, '.'), homedir(), '~'),
  );
  const env = maskJson(target.env ?? {}, createMask(secrets)) as Record<string, string>;
  return withoutEmpty({ command, args, variables: Object.keys(env).sort(), values: valuesThatChangeWhatRuns(env) });
}

/** As its config has it, with placeholders unfilled. */
export function launchOfEntry({ launch: { env, command, args, cwd, url }, headers }: ServerEntry): Launch {
  const short = (word: string): string => withoutFolder(word, homedir(), '~');
  return withoutEmpty({
    command: command && short(command),
    args: args?.map(short),
    cwd: cwd && short(cwd),
    url,
    variables: Object.keys(env).sort(),
    values: valuesThatChangeWhatRuns(env),
    headers: headers.toSorted(),
  });
}

/** The server that `atalaya run` stands before; any other target as it is. */
export function insideRun(target: LiveTarget): LiveTarget {
  if ('url' in target) return target;
  const wrapper = runWrapperOf([target.command, ...(target.args ?? [])]);
  if (!wrapper) return target;
  const {
    url,
    command: [command, ...args],
  } = wrapper;
  if (command !== undefined) return { ...target, command, args };
  return url === undefined ? target : { url };
}
