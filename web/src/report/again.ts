import type { RunRequest } from '../../../src/ui/protocol.js';
import { api } from '../lib/api.js';
import { auditPath, navigate } from '../lib/router.js';
import { type Draft, draftOf, editDraft, sentDrafts } from '../start/draft.js';
import { startRun } from '../start/start-run.js';

/**
 * Opens a start page with the report's settings filled in. Only the lab, whose command is fixed, starts from here:
 * a report may be anyone's.
 */
export async function startAgain(id: string, kind: RunRequest['kind'], edits: Partial<Draft> = {}): Promise<void> {
  const setup = await api<RunRequest>(`${auditPath(id)}/setup`);
  const { source } = setup;
  if (source.from === 'lab') return startRun({ kind, source, llm: setup.llm && sentDrafts.has(id) });
  editDraft({ ...(sentDrafts.get(id) ?? draftOf(setup)), ...edits });
  navigate(`${kind === 'probe' ? '/probe' : '/'}?from=${source.from}`, { state: { isAgain: true } });
}
