import path from 'node:path';
import { parseJson, stringifyJson } from '../../base/json.js';
import { isObject } from '../../base/object.js';
import { fileProblem, isMissing, readText } from '../../base/read-text.js';
import { writeWhole } from '../../base/write-file.js';
import { withFileLock } from '../../pins/file-lock.js';
import { PRIVATE_FILE, serverFolder } from './folder.js';

/** What the user has decided for one server, beyond its pin. */
export interface Choices {
  version: 1;
  server: string;
  /** Digests of attacks and unscreened messages that may pass. */
  approved: string[];
  /** Digests that stay held, and need no more attention. */
  keptOut: string[];
  /** Names of tools. */
  switchedOff: string[];
}

const LISTS = ['approved', 'keptOut', 'switchedOff'] as const;

export function choicesFile(server: string): string {
  return path.join(serverFolder(server), 'choices.json');
}

export async function readChoices(server: string): Promise<Choices> {
  const file = choicesFile(server);
  try {
    const choices = await parseJson(await readText(file));
    if (isObject(choices) && choices.version === 1 && LISTS.every((list) => Array.isArray(choices[list]))) {
      return choices as unknown as Choices;
    }
    throw new Error('it is not a version 1 file of choices');
  } catch (error) {
    if (isMissing(error)) return { version: 1, server, approved: [], keptOut: [], switchedOff: [] };
    throw new Error(`${file} could not be read, because ${fileProblem(error)}. Repair or delete it`);
  }
}

/** Puts a value into each list that is `true`, and takes it out of each that is `false`. */
export function choose(
  server: string,
  value: string,
  lists: Partial<Record<(typeof LISTS)[number], boolean>>,
): Promise<void> {
  return withFileLock(choicesFile(server), async () => {
    const choices = await readChoices(server);
    for (const list of LISTS.filter((name) => name in lists)) {
      choices[list] = choices[list].filter((other) => other !== value).concat(lists[list] ? [value] : []);
    }
    await writeWhole(choicesFile(server), stringifyJson(choices), PRIVATE_FILE);
  });
}
