import type { RuleInfo } from '../rule.js';

export const ssrf: RuleInfo = {
  id: 'ssrf',
  kind: 'weakness',
  owasp: ['MCP02', 'MCP10', 'ASI02', 'ASI03'],
  title: 'A tool can be turned on its own network',
  why: 'A canary saw the server connect where a caller must never send it. Whoever steers the model can reach internal services and cloud metadata the same way.',
  fix: 'Check the address as the socket connects, on every hop: use mcp-atalaya/guard, or put `atalaya run --` before the command.',
};
