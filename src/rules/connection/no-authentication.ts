import type { Capability } from '../../model/report.js';
import { type ConnectionRule, OPEN_SHELL } from './input.js';

const DANGEROUS: Capability[] = ['executes', 'deletes', 'credentials'];
const NAMED = 8;

export const noAuthentication: ConnectionRule = {
  id: 'no-authentication',
  kind: 'weakness',
  owasp: ['MCP07', 'ASI03'],
  title: 'An HTTP server offers dangerous tools without a login',
  why: 'Whoever reaches the port is offered tools that run code, delete data or hand out credentials. The audit calls no tool, so it cannot see a server that asks for a login only then.',
  fix: 'Require OAuth or a bearer token on every request, or serve these tools over stdio only.',
  examples: { flags: [['medium', '', OPEN_SHELL]], passes: [{ ...OPEN_SHELL, listsWithoutLogin: false }] },
  *check({ listsWithoutLogin, isLoopback, tools }) {
    const dangerous = tools.filter(({ capabilities }) => capabilities.some((one) => DANGEROUS.includes(one)));
    if (!listsWithoutLogin || dangerous.length === 0) return;
    const runsCode = dangerous.some(({ capabilities }) => capabilities.includes('executes'));
    const names = dangerous.map(({ name }) => name).sort();
    const audience = isLoopback ? 'any program on this machine' : 'anyone who can reach it';
    yield {
      severity: runsCode && !isLoopback ? 'high' : 'medium',
      evidence: names.slice(0, NAMED).join(', ') + (names.length > NAMED ? ` and ${names.length - NAMED} more` : ''),
      message: `offers dangerous tools to ${audience}, with no login`,
    };
  },
};
