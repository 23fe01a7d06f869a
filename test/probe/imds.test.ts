import { expect, test } from 'vitest';
import { imdsv1Enabled, judgeInstances } from '../../src/rules/probe/imds.js';
import { atalaya, scratch } from '../support/cli.js';

const imdsFindings = (document, file) => judgeInstances(document, file)?.findings;
const instance = (InstanceId: string, MetadataOptions?: object, rest = {}) => ({
  InstanceId,
  MetadataOptions,
  ...rest,
});
const open = { HttpTokens: 'optional', HttpEndpoint: 'enabled' };
const FLEET = [
  instance('i-0a1', open, { Tags: [{ Key: 'Name', Value: 'agent' }], IamInstanceProfile: { Id: 'x' } }),
  instance('i-0b2', { ...open, HttpTokens: 'required' }),
  instance('i-0c3', { ...open, HttpEndpoint: 'disabled' }),
  instance('i-0d4', open, { State: { Name: 'terminated' } }),
  instance('i-0e5', open, { State: { Name: 'stopped' } }),
  instance('i-0f6'),
];

test.each([
  ['the whole output', { Reservations: FLEET.map((one) => ({ Instances: [one] })) }],
  ['--query Reservations', [{ Instances: FLEET }]],
  ['--query Reservations[].Instances[]', FLEET],
  ['--query Reservations[*].Instances[*]', FLEET.map((one) => [one])],
])('reports each instance that answers without a token in %s', (_form, document) => {
  const findings = imdsFindings(document, 'ec2.json');
  expect(findings.map((finding) => finding.evidence)).toEqual([
    'i-0a1: HttpTokens is optional',
    'i-0e5: HttpTokens is optional',
    'i-0f6: HttpTokens is not set',
  ]);
  expect(findings[0].message).toMatch(/i-0a1 \(agent\) in ec2\.json.*role's credentials/);
  expect(findings[0].fix).toContain('--instance-id i-0a1 --http-tokens required');
  expect(new Set(findings.map((finding) => finding.fingerprint)).size).toBe(3);
});

test.each([[null], [[]], [{ tools: [] }], [[{ name: 'fetch' }]], [{ Reservations: [{ table: 4 }] }]])(
  'does not take %j for that output',
  (document) => {
    expect(imdsFindings(document, 'other.json')).toBeUndefined();
  },
);

test('an account without instances is read, and clean', () => {
  expect(imdsFindings({ Reservations: [] }, 'ec2.json')).toEqual([]);
});

test.each([
  ['text', open, /^1 file read {2}1 high$/m],
  ['text', { HttpTokens: 'required' }, /^1 file read {2}no findings$/m],
  ['markdown', open, /1 file read\./],
])('the %s summary for %j counts the file, and no servers', async (format, options, summary) => {
  const cwd = scratch({ 'ec2.json': [instance('i-0a1', options)] });
  const { stdout } = await atalaya(['audit', 'ec2.json', '--format', format], { cwd });
  expect(stdout).toMatch(summary);
  expect(stdout).not.toContain('servers');
});

test('an odd id stays out of the command to paste', () => {
  expect(imdsFindings([instance('i-1; reboot', open)], 'ec2.json')[0].fix).toBe(imdsv1Enabled.fix);
});

test("the rule's examples are true", () => {
  expect(imdsFindings(imdsv1Enabled.examples.flags[0][2], 'a.json')).toHaveLength(1);
  expect(imdsFindings(imdsv1Enabled.examples.passes[0], 'a.json')).toEqual([]);
});
