import type { RunRequest, RunView } from '../../../src/ui/protocol.js';
import { api } from '../lib/api.js';
import { navigate } from '../lib/router.js';
import { keepSentDraft } from './draft.js';

export async function startRun(request: RunRequest): Promise<void> {
  const run = await api<RunView>('/runs', { method: 'POST', body: request });
  keepSentDraft(run.id);
  navigate(`/runs/${run.id}`);
}
