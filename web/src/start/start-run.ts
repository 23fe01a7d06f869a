import type { RunView } from '../../../src/ui/protocol.js';
// biome-ignore lint/style/noRestrictedImports: still to be turned around
import type { RunRequest } from '../../../src/ui/runs/request.js';
import { api } from '../lib/api.js';
import { navigate } from '../lib/router.js';

export async function startRun(request: RunRequest): Promise<void> {
  const run = await api<RunView>('/runs', { method: 'POST', body: request });
  navigate(`/runs/${run.id}`);
}
