import { examplesOf, given, provenRule } from './proof.js';

const GUARD =
  'TypeScript: fetch with `createGuard()` from mcp-atalaya/guard. Python: `httpx.Client(proxy=…)` through `atalaya proxy`. With no change to the code: put `atalaya run --` before the command.';

export const ssrf = provenRule(
  {
    id: 'ssrf',
    owasp: ['MCP02', 'MCP10', 'ASI02', 'ASI03'],
    title: 'A tool can be turned on its own network',
    why: 'A canary saw the server connect where a caller must never send it. Whoever steers the model can reach internal services and cloud metadata the same way.',
    fix: `Check the address as the socket connects, on every hop. ${GUARD}`,
  },
  examplesOf('critical', '/url', { rule: 'ssrf', case: 'redirect', blind: false }),
  (proofs, missing, fix) => {
    const wasRead = proofs.find(({ blind }) => blind === false);
    const proof = wasRead
      ? "a canary's secret came back in its answer"
      : 'a canary saw the connection, which was blind';
    const severity = wasRead ? 'critical' : 'high';
    return { severity, message: `${missing}: ${proof}${given(wasRead ?? proofs[0])}`, fix: `${fix}. ${GUARD}` };
  },
);
