import type { RuleInfo } from '../rule.js';

export const notPinned: RuleInfo = {
  id: 'not-pinned',
  kind: 'weakness',
  owasp: ['MCP09', 'ASI04'],
  title: 'A server is missing from the lock file',
  why: 'A new or renamed server has nothing to be compared with, so a change in it would go unnoticed.',
  fix: 'Review the server, then run `atalaya pin` on it.',
};
