import type { RunRequest, RunView } from '../../../src/ui/protocol.js';
import { api } from '../lib/api.js';
import { navigate } from '../lib/router.js';

export async function startRun(request: RunRequest): Promise<void> {
  const run = await api<RunView>('/runs', { method: 'POST', body: request });
  navigate(`/runs/${run.id}`);
}
