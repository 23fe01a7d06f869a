import type { RunRequest } from '../../../src/ui/protocol.js';
import { api } from '../lib/api.js';
import { auditPath, navigate } from '../lib/router.js';
import { draftOf, editDraft, sentDrafts } from '../start/draft.js';
import { startRun } from '../start/start-run.js';

/**
 * Opens a start page with the report's settings filled in. Only the lab, whose command is fixed, starts from here:
 * a report may be anyone's.
 */
export async function startAgain(
  id: string,
  kind: RunRequest['kind'],
  only?: { server: string; tools: string },
): Promise<void> {
  const setup = await api<RunRequest>(`${auditPath(id)}/setup${only ? `?server=${only.server}` : ''}`);
  const { source } = setup;
  if (source.from === 'lab') return startRun({ kind, source, llm: setup.llm && sentDrafts.has(id) });
  const sent = only && setup.kind === 'probe' ? undefined : sentDrafts.get(id);
  editDraft({ ...(sent ?? draftOf(setup)), ...(only && { tools: only.tools }) });
  navigate(`${kind === 'probe' ? '/probe' : '/'}?from=${source.from}`, { state: { isAgain: true } });
}
