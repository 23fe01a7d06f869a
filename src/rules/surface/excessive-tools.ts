import type { Catalog } from '../../model/catalog.js';
import type { CatalogRule } from '../rule.js';

const TOO_MANY = 15;

function withTools(count: number): Catalog {
  return { tools: Array.from({ length: count }, (_, index) => ({ name: `tool_${index + 1}` })) };
}

export const excessiveTools: CatalogRule = {
  id: 'excessive-tools',
  kind: 'capability',
  owasp: ['MCP02', 'ASI02'],
  title: `A server offers ${TOO_MANY} or more tools`,
  why: 'Each tool is one more thing that a steered model can do, and one more text to review.',
  fix: 'Switch off the tools that you do not use with `atalaya run --deny-tool NAME`, or split the server by job.',
  examples: { flags: [['low', '', withTools(TOO_MANY)]], passes: [withTools(1), withTools(TOO_MANY - 1)] },
  *check({ usableTools: tools }) {
    if (tools.length < TOO_MANY) return;
    yield {
      severity: 'low',
      evidence: `${tools.length} tools`,
      message: `offers ${tools.length} tools, more than most jobs need`,
    };
  },
};
