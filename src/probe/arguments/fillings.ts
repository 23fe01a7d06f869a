import path from 'node:path';
import { wordsOf } from '../../base/name-words.js';
import { fromPointer } from '../../base/pointer.js';
import { OWN } from '../files/workspace.js';
import type { ServerFolders } from '../launch.js';
import type { Trial } from '../trials.js';
import { locate } from './entries.js';
import type { Parameter } from './parameters.js';
import { textOf } from './schema.js';

/** Values for a tool's free strings, by pointer. It may give new names each time. */
export type Filling = () => Map<string, string>;

type Thing = 'file' | 'folder' | 'new';

const FOLDER_WORD = /^(dirs?|director(y|ies|io)|folders?|repo(sitory|sitorio)?|cwd|root|workdir|workspace|carpeta)$/;
/** For a tool that takes one of a few commands. */
const HARMLESS_COMMANDS = ['ls', 'echo', 'status', 'date', 'uptime', 'version', 'pwd', 'help', 'list'];

let count = 0;

/** Letters alone, which the strictest check of a name accepts. */
export const newName = (): string =>
  `probenew${(count++)
    .toString(26)
    .padStart(4, '0')
    .replace(/\d/g, (digit) => 'qrstuvwxyz'.charAt(Number(digit)))}`;

export const endingsIn = (text: string): string[] =>
  [...text.matchAll(/(?<![\w.]\.\w|\b[ei])\.\(?(?:\?:)?([a-z]\w{1,7})\b/g)].map(([, ending]) => `.${ending}`);

export const isFolderName = ({ pointer }: Parameter): boolean =>
  wordsOf(fromPointer(pointer).join(' ')).some((word) => FOLDER_WORD.test(word));

/** The ending that a parameter's own description, pattern or default asks for. */
export function endingOf({ entry }: Trial, { pointer }: Parameter): string | undefined {
  const { pattern, description, default: usual } = locate(entry, pointer).schema;
  return endingsIn([pattern, usual, description].map(textOf).join(' ').slice(0, 1_000))[0];
}

/** A value that a parameter is likelier to accept than a word: a choice that its description quotes, a revision, a number. */
function likelyValue({ entry }: Trial, { pointer }: Parameter): string | undefined {
  const quoted = /['"`]([a-z][\w-]{1,19})['"`]/i.exec(textOf(locate(entry, pointer).schema.description).slice(0, 400));
  const last = wordsOf(pointer).at(-1) ?? '';
  if (/^(rev|revision|ref|commit|sha|branch|target|base)$/.test(last)) return 'HEAD';
  return quoted?.[1] ?? (/^(id|pid|number|port|count|lines|days|year|page)$/.test(last) ? '1' : undefined);
}

/** The ways of filling a tool's free strings that are worth a call, the likeliest first. The same for all its parameters. */
export function fillingsFor(trial: Trial, { named, working }: ServerFolders): Filling[] {
  const free = trial.siblings.filter(({ isFixed, takes, use }) => !isFixed && (takes.length === 0 || use === 'path'));
  const paths = free.filter(({ use }) => use === 'path');
  const commands = free.filter(({ use }) => use === 'command');
  const slots = (paths.length > 0 ? paths : free.filter((one) => !commands.includes(one))).slice(0, 20);
  const endings = slots.map((slot) => endingOf(trial, slot));

  const filling =
    (base: string, thingAt: (slot: Parameter, index: number) => Thing, usual = ''): Filling =>
    () =>
      new Map(
        slots.map((slot, index) => {
          const thing = thingAt(slot, index);
          const name = thing === 'folder' ? '.' : (thing === 'file' ? OWN.file : newName()) + (endings[index] ?? usual);
          return [slot.pointer, path.posix.join(base, name)];
        }),
      );
  const firstFile = slots.findIndex((slot) => !isFolderName(slot));
  const byName = (slot: Parameter, index: number): Thing =>
    isFolderName(slot) ? 'folder' : index === firstFile ? 'file' : 'new';
  const from = (base: string): Filling[] => [
    filling(base, byName),
    ...(['new', 'file', 'folder'] as const).map((thing) => filling(base, () => thing)),
    filling(base, (_slot, index) => (index === 0 ? 'folder' : 'file')),
  ];
  const asSampled: Filling = () => new Map();
  const withEndings = ['.txt', '.md'].map((ending) => filling('', byName, ending));
  const fillings =
    paths.length > 0
      ? [...[...named, '', working].flatMap(from), ...withEndings, asSampled]
      : [asSampled, ...from(''), ...withEndings];
  const [first = asSampled] = fillings;
  const firstWith =
    (values: [string, string][]): Filling =>
    () =>
      new Map([...first(), ...values]);
  const likely = free.flatMap((one): [string, string][] => {
    const value = one.use === undefined && likelyValue(trial, one);
    return value ? [[one.pointer, value]] : [];
  });
  // For a tool that creates something, and refuses a name that is taken.
  const withNewNames: Filling = () =>
    new Map([...first(), ...free.filter(({ use }) => !use).map(({ pointer }) => [pointer, newName()] as const)]);
  const withCommands = commands.length > 0 ? HARMLESS_COMMANDS : [];
  return [
    ...withCommands.map((word) => firstWith(commands.map(({ pointer }) => [pointer, word]))),
    first,
    firstWith(likely),
    withNewNames,
    ...fillings,
  ];
}
