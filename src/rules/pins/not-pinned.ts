import type { PinRule } from './input.js';

export const notPinned: PinRule = {
  id: 'not-pinned',
  kind: 'weakness',
  owasp: ['MCP09', 'ASI04'],
  title: 'A server is missing from the lock file',
  why: 'A new or renamed server has nothing to be compared with, so a change in it would go unnoticed.',
  fix: 'Review the server, then run `atalaya pin` on it.',
  examples: {
    flags: [['low', '', { now: { catalog: {} } }]],
    passes: [{ pinned: { catalog: {} }, now: { catalog: {} } }],
  },
  *check({ server, pins }) {
    const message = 'is not in the lock file, so a change in it would go unnoticed';
    if (pins.length === 0) yield { severity: 'low', evidence: server.name, message };
  },
};
