// Works out each entry's edit, and proves it by reading the edited config again.
import { isDeepStrictEqual } from 'node:util';
import { type Config, type Entry, entriesOf, readConfigs } from './configs.js';
import { applyEdits, CannotEdit, type Edit, Editor, UNUSUAL } from './editor.js';
import { type Layout, layoutOf, regionOf } from './layout.js';
import { createNamer, recall } from './records.js';
import { selectedIn, surveyEntry, wrapperOf } from './survey.js';
import type { Plan, Selection } from './types.js';
import { unwrapEntry } from './unwrap.js';
import { wrapEntry } from './wrap.js';

export interface Draft {
  entry: Entry;
  edits: Edit[];
  /** The whole command line that the entry must then have, if it is being wrapped. */
  words?: string[];
}

export interface Edited {
  text: string;
  /** By ID. */
  entries: Map<string, Entry>;
  inverses: Map<Edit, Edit>;
}

export interface FileDrafts {
  config: Config;
  layout: Layout;
  drafts: Draft[];
  /** With all of them applied. */
  edited: Edited;
}

const textsOf = (words: readonly { text: string }[]): string[] => words.map(({ text }) => text);

/** The server itself, whether or not it is wrapped. */
function serverOf({ written: { server, cwd, disabled } }: Entry): unknown {
  const isLocal = server.transport === 'stdio';
  // Codex names a variable where `run` takes a placeholder.
  const settings = (isLocal ? server.env : server.headers).map(
    ({ name, text }) => `${name}=${text.replace(/env:|[{}]/g, '')}`,
  );
  return [isLocal ? textsOf(server.argv) : server.url?.text.trim(), settings.sort(), cwd?.text, disabled];
}

/** Undefined unless every entry still names the same server, and exactly the drafted ones are wrapped or unwrapped. */
export function tryDrafts(config: Config, drafts: readonly Draft[]): Edited | undefined {
  try {
    const { text, inverses } = applyEdits(
      config.text,
      drafts.flatMap(({ edits }) => edits),
    );
    const entries = drafts.length > 0 ? (entriesOf(config, text) ?? []) : config.entries;
    const byEntry = new Map(drafts.map((draft) => [draft.entry, draft]));
    const isRight = (before: Entry, after: Entry | undefined): boolean => {
      if (after?.id !== before.id || !isDeepStrictEqual(serverOf(before), serverOf(after))) return false;
      const draft = byEntry.get(before);
      if (draft && (after.written.obstacles.length > 0 || !after.server.protection === !before.server.protection))
        return false;
      const words = draft ? draft.words : textsOf(before.written.argv);
      return !words || isDeepStrictEqual(textsOf(after.written.argv), words);
    };
    const isWhole =
      entries.length === config.entries.length &&
      config.entries.every((entry, index) => isRight(entry, entries[index]));
    return isWhole ? { text, inverses, entries: new Map(entries.map((entry) => [entry.id, entry])) } : undefined;
  } catch {
    return undefined;
  }
}

function draftUndo(entry: Entry, config: Config, layout: Layout): Draft | undefined {
  const wrapper = wrapperOf(entry);
  if (!wrapper) return undefined;
  const reason = config.leftAlone ?? config.notOurs;
  if (reason) throw new CannotEdit(reason.replace('to protect it', 'to undo it'));
  if (wrapper.starter.length !== 2 || !wrapper.starter[1]?.endsWith('main.js') || wrapper.name === undefined) {
    throw new CannotEdit('it was wrapped by hand');
  }
  const { start, end } = regionOf(layout, entry.server.keys);
  const recalled = recall(entry, config.text.slice(start, end));
  if (recalled) {
    const draft = {
      entry,
      edits: recalled.map((edit) => ({ ...edit, start: edit.start + start, end: edit.end + start })),
    };
    // What lies just outside the entry's text, such as a comment, may have been edited since.
    if (draft.edits.every((edit) => edit.start >= start && edit.end <= end) || tryDrafts(config, [draft])) return draft;
  }
  const editor = new Editor(layout, entry.server.keys);
  unwrapEntry(editor, entry, wrapper);
  return { entry, edits: editor.edits };
}

export async function draftAll(
  action: Plan['action'],
  selection: Selection,
): Promise<{ files: FileDrafts[] } & Pick<Plan, 'skipped' | 'problems'>> {
  const { configs, problems } = await readConfigs(selection.configs);
  const elsewhere = action === 'protect' && selection.configs?.length ? (await readConfigs()).configs : [];
  const nameOf = createNamer([...elsewhere, ...configs]);
  const skipped: Plan['skipped'] = [];

  async function draftWrap(entry: Entry, config: Config, layout: Layout): Promise<Draft | undefined> {
    const { isWrapped, leftAlone } = surveyEntry(entry, config);
    if (leftAlone) throw new CannotEdit(leftAlone);
    if (isWrapped) return undefined;
    const editor = new Editor(layout, entry.server.keys);
    const words = await wrapEntry(editor, entry, nameOf(entry), selection.lookUpNames ?? false);
    return { entry, words, edits: editor.edits };
  }

  const files: FileDrafts[] = [];
  for (const config of configs.filter(({ entries }) => entries.length > 0)) {
    const layout = layoutOf(config.file, config.text);
    const skip = (entry: Entry, reason: string): void =>
      void skipped.push({ server: surveyEntry(entry, config), reason });
    let drafts: Draft[] = [];
    for (const entry of selectedIn(config, selection)) {
      try {
        const draft = await (action === 'protect' ? draftWrap : draftUndo)(entry, config, layout);
        if (draft) drafts.push(draft);
      } catch (error) {
        if (!(error instanceof CannotEdit)) throw error;
        skip(entry, error.message);
      }
    }
    let edited = tryDrafts(config, drafts);
    if (!edited) {
      const sound = drafts.filter((draft) => tryDrafts(config, [draft]));
      edited = tryDrafts(config, sound);
      for (const draft of drafts) if (!edited || !sound.includes(draft)) skip(draft.entry, UNUSUAL);
      drafts = sound;
    }
    if (edited && drafts.length > 0) files.push({ config, layout, drafts, edited });
  }
  return { files, skipped, problems };
}
