import path from 'node:path';
import { type Mount, Mounts } from './files/mounts.js';
import { homeFolders, isInside, realOf, statOf, tooWideCheck } from './files/paths.js';
import { sensitiveAtHome } from './files/sensitive.js';

const PATH_IN_TEXT = /(?<=(['"`]))\.{0,2}\/[^\n'"`]+(?=\1)|(?<=^|[\s(=:]|file:\/\/)\.{0,2}\/[^\s'"`,;:()]+/g;
const FAULT =
  /ENOENT|EACCES|EROFS|EPERM|EBUSY|no such|not (found|exist|access)|n't (open|find|exist)|cannot|could not|denied|read-only|unable|error/i;
const WRITING = /EROFS|EBUSY|read-?only|mkdir|writ|creat/i;

/** What to tell the user of a confined server that failed, from the end of what it wrote to stderr. */
export function confinementHint(stderr: string, mounts: Mount[], cwd: string): string {
  const { hidden, frozen } = sensitiveAtHome();
  const [seen, isTooWide] = [new Mounts(mounts), tooWideCheck()];
  for (const line of stderr
    .split('\n')
    .filter((text) => FAULT.test(text) && !/^\s*at /.test(text))
    .reverse()) {
    for (const written of line.match(PATH_IN_TEXT) ?? []) {
      const file = realOf(path.resolve(cwd, written));
      const existing = statOf(file) ? file : path.dirname(file);
      const access = seen.accessTo(existing);
      const isOwn =
        /^\/(proc|dev|run\/atalaya)\b/.test(file) || (existing !== file && isInside(homeFolders()[0], existing));
      const wantsToWrite = existing !== file || WRITING.test(line);
      if (!statOf(existing) || isOwn || isTooWide(existing) || access === 'write' || access === 'discard') continue;
      if (access === 'read' && !WRITING.test(line)) continue;
      // A server chooses what it writes to stderr, and so what we advise.
      const isDelicate = [...hidden, ...frozen].some((place) => isInside(existing, place) || isInside(place, existing));
      const advice = isDelicate
        ? 'That holds credentials or runs later. Only if you trust it with that'
        : 'To allow that';
      const flag = `${wantsToWrite ? '--write' : '--read'} ${/\s/.test(existing) ? `"${existing}"` : existing}`;
      return `It was confined, and ${file} is ${access ? 'read-only for' : 'hidden from'} it. ${advice}, add ${flag}`;
    }
  }
  return 'It was confined: if it needs more of your files, add --read PATH or --write PATH';
}
