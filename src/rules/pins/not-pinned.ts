import type { PinRule } from './input.js';

export const notPinned: PinRule = {
  id: 'not-pinned',
  kind: 'weakness',
  owasp: ['MCP09', 'ASI04'],
  title: 'A server is missing from the lock file',
  why: 'A new or renamed server has nothing to be compared with, so a change in it would go unnoticed.',
  fix: 'Review the server, then run `atalaya pin` on it.',
  examples: {
    flags: [['medium', '', { now: { catalog: {} } }]],
    passes: [{ pinned: { catalog: {} }, now: { catalog: {} } }],
  },
  *check({ server, pins, isEnforced }) {
    // A server that is switched off is never started, so it cannot be pinned.
    if (pins.length > 0 || server.disabled) return;
    const message = 'is not in the lock file, so a change in it would go unnoticed';
    yield { severity: isEnforced ? 'high' : 'medium', evidence: server.name, message };
  },
};
