import { type ConfigRule, eachEntry } from './input.js';

const named = (...names: string[]): object => ({
  mcpServers: names.map((name, index) => ({ name, command: `server-${index + 1}` })),
});

export const duplicateServer: ConfigRule = {
  id: 'duplicate-server',
  kind: 'weakness',
  owasp: ['MCP09', 'ASI04'],
  title: 'A config names one server twice',
  why: 'Whoever reviews the file reads the first entry, while most clients silently use the last.',
  fix: 'Remove or rename one of the two entries.',
  examples: { flags: [['low', '', named('notes', 'notes')]], passes: [named('notes', 'calendar')] },
  check: eachEntry(function* ({ name, node, isRepeated }) {
    if (!isRepeated) return;
    const message = 'has the name of an earlier entry in this file, and most clients use only this one';
    yield { line: node.line, keys: [], severity: 'low', evidence: name, message };
  }),
};
