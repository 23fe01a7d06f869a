import { describe, expect, test } from 'vitest';
import { readConfig } from '../../../src/inputs/clients/read.js';
import { configRules } from '../../../src/rules/config/index.js';

describe.each(configRules)('$id', (rule) => {
  const ownFindings = (example) => {
    const config = readConfig('/project/.mcp.json', JSON.stringify(example), { env: {}, home: '/home/ana' });
    expect(config.servers.filter((server) => server.malformed)).toEqual([]);
    return [...config.findings.flat(), ...config.fileFindings].filter((finding) => finding.rule === rule.id);
  };

  test.each(rule.examples.flags)('flags %j', (example) => {
    expect(ownFindings(example)).toMatchObject([{ pointer: '', location: { file: '/project/.mcp.json', line: 1 } }]);
  });

  test.each(rule.examples.passes)('passes %j', (example) => {
    expect(ownFindings(example)).toEqual([]);
  });
});
