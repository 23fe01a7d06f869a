import { examplesOf, provenRule } from './proof.js';

const GUARD = 'use mcp-atalaya/guard in the code, or put `atalaya run --` before the command';

export const ssrf = provenRule(
  {
    id: 'ssrf',
    owasp: ['MCP02', 'MCP10', 'ASI02', 'ASI03'],
    title: 'A tool can be turned on its own network',
    why: 'A canary saw the server connect where a caller must never send it. Whoever steers the model can reach internal services and cloud metadata the same way.',
    fix: `Check the address as the socket connects, on every hop: ${GUARD}.`,
  },
  examplesOf('critical', '/url', { rule: 'ssrf', case: 'redirect', blind: false }),
  (proofs, missing, fix) => {
    const wasRead = proofs.some(({ blind }) => blind === false);
    const proof = wasRead
      ? "a canary's secret came back in its answer"
      : 'a canary saw the connection, which was blind';
    const severity = wasRead ? 'critical' : 'high';
    return { severity, message: `${missing}: ${proof}`, fix: `${fix}. To guard every connection, ${GUARD}.` };
  },
);
