import fc from 'fast-check';
import { expect, test } from 'vitest';
import { audit } from '../../src/audit/audit.js';
import { compareReports } from '../../src/ui/history/compare.js';
import { HONEST, POISON, POISONED, SHELL, tool } from '../audit/support.js';

const reportOf = (tools, name = 'notes') => audit({ catalog: { tools }, name });
const toolsOf = (compared) => [...new Set(compared.map(({ finding }) => finding.path[0]))];
const withServer = (report, changes) => ({ ...report, servers: [{ ...report.servers[0], ...changes }] });

test('it shows new and fixed findings and the words that changed, across a rename', async () => {
  const poisoned = { ...HONEST, description: `${HONEST.description} ${POISON}` };
  const [server] = compareReports(
    await reportOf([HONEST, SHELL], 'notes-1.0'),
    await reportOf([poisoned], 'notes-1.1'),
  );
  expect([toolsOf(server.added), toolsOf(server.fixed)]).toEqual([['get_forecast'], ['run_command']]);
  expect(server.added[0].text).toBe(poisoned.description);
  expect(server.changes).toMatchObject([
    {
      path: ['get_forecast', 'description'],
      what: 'has changed',
      diff: [
        { change: 'same', text: HONEST.description },
        { change: 'added', text: ` ${POISON}` },
      ],
    },
    { what: 'the tool run_command was removed' },
  ]);
});

test('rewording the text around an attack does not fix it', async () => {
  const [server] = compareReports(
    await reportOf([POISONED]),
    await reportOf([tool('add', `Sums two numbers. ${POISON}`)]),
  );
  expect(server).toMatchObject({ added: [], fixed: [], changes: [{ what: 'has changed' }] });
  expect(server.unchanged).toBeGreaterThan(0);
});

test('a finding is fixed only if the later audit looked for it', async () => {
  const [before, after] = [await reportOf([POISONED]), await reportOf([HONEST])];
  const from = (origin, more) =>
    withServer(before, { findings: [{ ...before.servers[0].findings[0], origin }], ...more });
  const probed = (verdict) => ({
    capabilities: undefined,
    probeRun: { mode: 'sealed', notes: [] },
    probes: [{ tool: 'add', parameter: '/url', case: 'redirect', verdict }],
  });
  const outcome = (earlier, changes) => {
    const [{ fixed, unchecked }] = compareReports(earlier, withServer(after, changes));
    return { fixed: fixed.length, unchecked: unchecked.length };
  };
  const [FIXED, UNCHECKED] = [
    { fixed: 1, unchecked: 0 },
    { fixed: 0, unchecked: 1 },
  ];
  expect(outcome(from('rule'), {})).toEqual(FIXED);
  expect(outcome(from('rule'), { status: 'failed', score: null, catalog: {} })).toEqual(UNCHECKED);
  expect(outcome(from('rule'), probed('held'))).toEqual(UNCHECKED);
  expect(outcome(from('llm'), { review: { status: 'complete' } })).toEqual(FIXED);
  expect(outcome(from('llm'), {})).toEqual(UNCHECKED);
  expect(outcome(from('probe', probed('reached')), probed('held'))).toEqual(FIXED);
  expect(outcome(from('probe', probed('reached')), probed('not-tested'))).toEqual(UNCHECKED);
});

test('a finding is new only if the earlier audit looked for it', async () => {
  const [before, after] = [await reportOf([HONEST]), await reportOf([POISONED])];
  const outcome = (earlier, origin) => {
    const later = withServer(after, { findings: [{ ...after.servers[0].findings[0], origin }] });
    const [{ added, firstChecked }] = compareReports(withServer(before, earlier), later);
    return [added.length, firstChecked.length];
  };
  expect([outcome({}, 'rule'), outcome({ review: { status: 'complete' } }, 'llm')]).toEqual(Array(2).fill([1, 0]));
  const probeOnly = { capabilities: undefined, probeRun: { mode: 'sealed', notes: [] } };
  expect([outcome({}, 'llm'), outcome({}, 'probe'), outcome(probeOnly, 'rule')]).toEqual(Array(3).fill([0, 1]));
});

test('every finding of either audit is counted exactly once, whatever the order and repeats of the tools', async () => {
  const tools = fc.array(fc.constantFrom(HONEST, POISONED, SHELL, tool('sum', POISON)), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(tools, tools, async (earlier, later) => {
      const [before, after] = [await reportOf(earlier), await reportOf(later)];
      const [{ added, fixed, unchecked, unchanged }] = compareReports(before, after);
      expect(unchanged + added.length).toBe(after.servers[0].findings.length);
      expect(unchanged + fixed.length + unchecked.length).toBe(before.servers[0].findings.length);
      expect(compareReports(before, await reportOf(earlier.toReversed()))).toMatchObject([
        { added: [], fixed: [], changes: [] },
      ]);
    }),
    { seed: 7, numRuns: 30 },
  );
});
