import pLimit from 'p-limit';
import { messageOf } from '../../base/errors.js';
import { type Entry, writeConfig } from './configs.js';
import { type Draft, draftAll, type FileDrafts, tryDrafts } from './drafts.js';
import { type Edit, UNUSUAL } from './editor.js';
import { layoutOf, regionOf } from './layout.js';
import { digestOfDraft } from './plan.js';
import { forget, remember } from './records.js';
import type { Outcome, Plan } from './types.js';

const CHECKS_AT_ONCE = 4;

export interface ApplyOptions {
  /** Start each wrapped server first, and leave one that does not list its tools as it was. It needs the user's consent. */
  check: boolean;
  signal?: AbortSignal | undefined;
  /** For each server's check. */
  timeoutMs?: number | undefined;
  onOutcome?(outcome: Outcome): void;
}

/** Drafts again from the disk, and keeps the edits that are still those of the plan. */
async function stillAsPlanned({ action, selection, changes }: Plan): Promise<FileDrafts[]> {
  const digests = new Map(changes.map(({ server, digest }) => [server.id, digest]));
  const { files } = await draftAll(action, selection);
  return files.map((file) => ({
    ...file,
    drafts: file.drafts.filter((draft) => digests.get(draft.entry.id) === digestOfDraft(draft, file)),
  }));
}

async function write({ config }: FileDrafts, drafts: Draft[], action: Plan['action']): Promise<void> {
  const edited = tryDrafts(config, drafts);
  if (!edited) throw new Error(UNUSUAL);
  const layout = layoutOf(config.file, edited.text);
  for (const { entry, edits } of action === 'protect' ? drafts : []) {
    const { start, end } = regionOf(layout, entry.server.keys);
    const undo = edits.map((edit) => edited.inverses.get(edit) as Edit);
    const relative = undo.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
    await remember(edited.entries.get(entry.id) as Entry, edited.text.slice(start, end), relative);
  }
  await writeConfig(config, edited.text);
  for (const { entry } of action === 'undo' ? drafts : []) await forget(entry).catch(() => {});
}

/** Makes the plan's edits. Each file is written once, whole or not at all. */
export async function applyPlan(plan: Plan, { check, signal, timeoutMs, onOutcome }: ApplyOptions): Promise<Outcome[]> {
  const checked = new Map<string, Omit<Outcome, 'server'>>();
  if (check && plan.action === 'protect') {
    const { checkWrapped } = await import('./check.js');
    const limit = pLimit(CHECKS_AT_ONCE);
    const wrapped = (await stillAsPlanned(plan)).flatMap(({ drafts, edited }) =>
      drafts.map(({ entry }) => edited.entries.get(entry.id) as Entry),
    );
    // All of them end their servers before an interruption is passed on.
    await Promise.allSettled(
      wrapped.map(async (entry) => checked.set(entry.id, await limit(checkWrapped, entry, signal, timeoutMs))),
    );
  }
  signal?.throwIfAborted();

  // Clients rewrite their configs as they run, so the files are read again after the checks.
  const written = new Map<string, Omit<Outcome, 'server'>>();
  for (const file of await stillAsPlanned(plan)) {
    const drafts = file.drafts.filter(({ entry }) => checked.get(entry.id)?.done !== false);
    if (drafts.length === 0) continue;
    const failure = await write(file, drafts, plan.action).catch((error) => ({
      done: false,
      reason: messageOf(error),
    }));
    for (const { entry } of drafts) written.set(entry.id, failure ?? checked.get(entry.id) ?? { done: true });
  }
  return plan.changes.map(({ server }) => {
    const failedCheck = checked.get(server.id)?.done === false ? checked.get(server.id) : undefined;
    const changed = { done: false, reason: 'its entry changed after the edit was shown' };
    const outcome = { server, ...(written.get(server.id) ?? failedCheck ?? changed) };
    onOutcome?.(outcome);
    return outcome;
  });
}
