import { type ConnectionRule, OPEN_SHELL } from './input.js';

export const FOREIGN_ORIGIN = 'https://atalaya-check.invalid';

export const foreignOrigin: ConnectionRule = {
  id: 'foreign-origin',
  kind: 'weakness',
  owasp: ['MCP07', 'ASI03'],
  title: 'An HTTP server accepts requests from any web page',
  why: 'A page that the user opens can reach a server on their machine or network by DNS rebinding. MCP requires servers to check the Origin header for this reason.',
  fix: 'Answer 403 to a request whose Origin is not one of yours, and check Host too.',
  examples: { flags: [['high', '', OPEN_SHELL]], passes: [{ ...OPEN_SHELL, acceptsForeignOrigin: false }] },
  check({ acceptsForeignOrigin, isLoopback, listsWithoutLogin, tools }) {
    if (!acceptsForeignOrigin) return [];
    const evidence = `Origin: ${FOREIGN_ORIGIN}`;
    if (!isLoopback || !listsWithoutLogin) {
      return [{ severity: 'low', evidence, message: 'lists its tools to a request from a foreign Origin' }];
    }
    const runsCode = tools.some(({ capabilities }) => capabilities.includes('executes'));
    const message =
      'accepts a foreign Origin and needs no login, so a web page that the user opens could call its tools';
    return [{ severity: runsCode ? 'high' : 'medium', evidence, message }];
  },
};
