import { fstatSync, lstatSync, readFileSync, realpathSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { codeOf, UsageError } from './errors.js';
import { writeError, writeWhole } from './write-file.js';

/** Resolves when all of the text is written. `process.stdout` alone takes a short write to a file for a whole one. */
export async function writeStdout(text: string): Promise<void> {
  try {
    const stats = fstatSync(1);
    if (!process.stdout.isTTY && !stats.isFIFO() && !stats.isSocket()) return writeFileSync(1, text);
    await new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve(0))));
  } catch (error) {
    // A reader that stops early, such as `head`, is no fault of ours.
    if (codeOf(error) !== 'EPIPE') throw writeError('stdout', error);
  }
}

const STDOUT = /^\/(?:dev\/stdout|(?:dev|proc\/self)\/fd\/1)$/;
const OPEN_FILE = /^\/(?:dev\/stderr|(?:dev|proc\/self)\/fd\/\d+)$/;

function statOf(file: string, stat = statSync): Stats | undefined {
  try {
    return stat(file);
  } catch {
    return undefined;
  }
}

function* upwards(file: string): Generator<string> {
  for (let step = path.resolve(file); step !== path.dirname(step); step = path.dirname(step)) yield step;
}

/** The folders whose links someone else may have planted: the current one, and each input's folder and repository. */
function auditedFolders(inputs: readonly string[]): string[] {
  const folders = new Set([
    '.',
    ...inputs.map((input) => (statOf(input)?.isDirectory() ? input : path.dirname(input))),
  ]);
  const repositories = [...folders].flatMap((folder) => [...upwards(folder)].filter((step) => statOf(`${step}/.git`)));
  return [...folders, ...repositories]
    .map((folder) => realpathSync(folder))
    .filter((folder) => folder !== homedir() && folder !== path.dirname(folder));
}

/** Throws if writing `output` would destroy one of the `inputs` (files or folders), or follow a link planted among them. */
export function checkOutput(output: string, inputs: readonly string[]): void {
  if (STDOUT.test(output) || OPEN_FILE.test(output)) return;
  const old = statOf(output);
  const present = inputs.filter((input) => statOf(input));
  const isSameFile = (other: Stats | undefined): boolean => other?.ino === old?.ino && other?.dev === old?.dev;
  if (old?.isFile() && present.some((input) => isSameFile(statOf(input)))) {
    throw new UsageError(`${output} is an input of this run, so it was not overwritten. Give --output another file`);
  }
  const links = [...upwards(output)].filter((step) => statOf(step, lstatSync)?.isSymbolicLink());
  const folders = links.length > 0 ? auditedFolders(present) : [];
  const planted = links.find((link) =>
    [...upwards(realpathSync(path.dirname(link)))].some((folder) => folders.includes(folder)),
  );
  if (planted) {
    throw new UsageError(`${output} was not written: ${planted} is a link in an audited folder. Name a real file`);
  }
}

/** For a file that cannot be replaced, because it is mounted into a container or its folder is not ours. */
function overwrite(file: string, text: string): void {
  const old = readFileSync(file);
  try {
    writeFileSync(file, text);
  } catch (error) {
    writeFileSync(file, old);
    throw error;
  }
}

/** Writes all of the text to a path that has passed `checkOutput`, or rejects and leaves an old file as it was. */
export async function writeOutput(output: string, text: string): Promise<void> {
  if (STDOUT.test(output)) return writeStdout(text);
  const old = statOf(output);
  if (OPEN_FILE.test(output) || (old && !old.isFile())) {
    return appendFile(output, text).catch((error) => Promise.reject(writeError(output, error)));
  }
  await writeWhole(old ? realpathSync(output) : output, text).catch((error) => {
    if (!old || !['EACCES', 'EPERM', 'EROFS', 'EBUSY'].includes(String(codeOf(error)))) throw error;
    try {
      overwrite(output, text);
    } catch (cause) {
      throw writeError(output, cause);
    }
  });
}
