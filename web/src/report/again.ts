import type { Report } from '../../../src/model/report.js';
import { navigate } from '../lib/router.js';
import { fillDraft } from '../start/draft.js';

/** Opens a start page with the report's target filled in. Nothing starts from here: a report may be anyone's. */
export function startAgain(page: '/' | '/probe', { servers }: Report): void {
  const [server] = servers;
  if (!server || server.transport === 'file') navigate(`${page}?from=files`);
  else if (servers.length > 1 || (server.client && page === '/')) navigate(`${page}?from=machine`);
  else {
    const from = server.transport === 'stdio' ? 'command' : 'url';
    fillDraft(from, server.source, server.name);
    navigate(`${page}?from=${from}`);
  }
}
