import { describe, expect, test } from 'vitest';
import { RULE_GROUPS } from '../../src/rules/index.js';
import { judge } from '../../src/rules/judge-catalog.js';
import { runRules } from '../../src/rules/run.js';

describe.each(RULE_GROUPS)('$title', ({ rules, judgeExample }) => {
  describe.each(rules)('$id', ({ id, examples }) => {
    const ownFindings = async (example) => {
      const { findings, problems } = await judgeExample(example);
      expect(problems).toEqual([]);
      return findings.filter(({ rule }) => rule === id).map(({ severity, path }) => [severity, path.join(' › ')]);
    };

    test('has an example of each kind', () => {
      expect(examples.flags).not.toEqual([]);
      expect(examples.passes).not.toEqual([]);
    });

    test.each(examples.flags)('flags example %# as %s at "%s"', async (severity, place, example) => {
      expect(await ownFindings(example)).toEqual([[severity, place]]);
    });

    test.each(examples.passes.map((example) => [example]))('passes example %#', async (example) => {
      expect(await ownFindings(example)).toEqual([]);
    });
  });
});

test('a rule that crashes is lost coverage, and costs neither its earlier findings nor the other rules', () => {
  const [rule] = RULE_GROUPS[0].rules;
  const hit = { severity: 'low', evidence: 'x', message: 'is odd' };
  function* crash() {
    yield hit;
    throw new Error('out of range');
  }
  const rules = [
    { ...rule, id: 'fragile', check: crash },
    { ...rule, id: 'sound', check: () => [hit] },
  ];
  expect(runRules(rules, undefined, { name: 'notes' })).toMatchObject({
    findings: [{ rule: 'fragile' }, { rule: 'sound' }],
    problems: ['the rule fragile could not finish: out of range'],
  });
});

test('many hits below one long key stop at a limit, as lost coverage', () => {
  const properties = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`p${n}_url`, { type: 'string' }]));
  const tool = { name: 'fetch', inputSchema: { properties: { ['k'.repeat(100_000)]: { properties } } } };
  const { findings, problems } = judge({ tools: [tool] }, 'notes');
  expect(findings.length).toBeLessThan(100);
  expect(problems).toContainEqual(expect.stringContaining('more than 8 MB'));
});

test('a very deep place keeps the ends of its path, and its whole pointer', () => {
  let schema = { properties: { url: { type: 'string' } } };
  for (let level = 50; level > 0; level--) schema = { properties: { [`k${level}`]: schema } };
  const [{ path, pointer }] = judge({ tools: [{ name: 'fetch', inputSchema: schema }] }, 'notes').findings;
  expect(path.join(' ')).toBe('fetch k1 k2 k3 … k44 k45 k46 k47 k48 k49 k50 url');
  expect(pointer).toContain('/k25/');
});
