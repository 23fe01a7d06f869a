import { maskValue } from '../../secrets/find.js';
import { createMask } from '../../secrets/mask.js';
import { digestOf } from '../store/folder.js';
import type { Entry } from './configs.js';
import { type Draft, draftAll, type FileDrafts } from './drafts.js';
import { type Layout, layoutOf, regionOf } from './layout.js';
import { reachOf, surveyEntry } from './survey.js';
import type { Change, Plan, Selection } from './types.js';

/** The entry's text, from the left margin. TOML may have other entries in between, so all of the file's secrets count. */
function shownText(layout: Layout, entry: Entry, mask: (text: string) => string): string {
  const { start, end } = regionOf(layout, entry.server.keys);
  const column = start - layout.text.lastIndexOf('\n', start - 1) - 1;
  const [first, ...rest] = mask(layout.text.slice(start, end)).split(/\r?\n/);
  return [first, ...rest.map((line) => line.slice(Math.min(column, line.search(/\S|$/))))].join('\n');
}

function maskFor(entries: readonly Entry[]): (text: string) => string {
  const secrets = [...new Set(entries.flatMap(({ server }) => server.secrets))];
  const mask = createMask(secrets);
  // That mask spares values so short that they could be words. As a whole string or setting, they are not.
  const short = new Set(secrets.filter((secret) => secret.length < 6));
  return (text) => mask(text).replace(/[^\s"'=:,@[\]{}]+/g, (word) => (short.has(word) ? maskValue(word) : word));
}

export function digestOfDraft({ entry, edits }: Draft, { layout }: FileDrafts): string {
  const { start, end } = regionOf(layout, entry.server.keys);
  return digestOf([layout.text.slice(start, end), edits.map(({ text }) => text)]);
}

function changesIn(file: FileDrafts): Change[] {
  const { config, layout, drafts, edited } = file;
  const newLayout = layoutOf(config.file, edited.text);
  const mask = maskFor([...config.entries, ...edited.entries.values()]);
  return drafts.map((draft) => {
    const { entry } = draft;
    const after = edited.entries.get(entry.id) as Entry;
    const reach = reachOf(after);
    return {
      server: surveyEntry(entry, config),
      before: shownText(layout, entry, mask),
      after: shownText(newLayout, after, mask),
      ...(reach && { reach }),
      digest: digestOfDraft(draft, file),
    };
  });
}

async function plan(action: Plan['action'], selection: Selection): Promise<Plan> {
  const { files, skipped, problems } = await draftAll(action, selection);
  return { action, selection, changes: files.flatMap(changesIn), skipped, problems };
}

/** The edits that would wrap the servers. Nothing is written or started. */
export const planProtect = (selection: Selection = {}): Promise<Plan> => plan('protect', selection);

/** The edits that would take the wrappers out again. */
export const planUndo = (selection: Selection = {}): Promise<Plan> => plan('undo', selection);
