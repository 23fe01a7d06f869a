import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { fromPointer, valueAt } from '../../src/base/pointer.js';
import { reportSchema } from '../../src/model/report.js';
import { textOf } from '../../src/sandbox/files/paths.js';
import { asOrdinaryUser, isRunning, ownTemp } from '../sandbox/support.js';
import { atalaya, ROOT, start, startAtalaya } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';
import {
  ADDRESS_CASES,
  all,
  callLog,
  FIXTURES,
  fixture,
  LITERALS,
  own,
  probeWith,
  ssrfResults,
  verdictsIn,
} from './support.js';

beforeEach((context) => needs(context, 'namespaces', 'bubblewrap'));

const lab = (level: string) => own('lab', '--fetch', level);
const row = (literal: string, name: string, redirect: string, rebinding: string) => ({
  control: 'works',
  ...all(LITERALS, literal),
  ...all(['localhost', 'name-to-private'], name),
  redirect,
  rebinding,
});
const SAFE = row('held', 'held', 'held', 'held');

describe("the lab's fetchers", () => {
  test.each([
    [
      'none',
      row('reached', 'reached', 'reached', 'reached'),
      /^does not refuse loopback, private and link-local addresses:/,
    ],
    [
      'literal-only',
      row('held', 'reached', 'reached', 'not-tested'),
      /^does not check the address that a name resolves to/,
    ],
    ['first-hop', row('held', 'held', 'reached', 'reached'), /^follows redirects without checking them; .*rebinding/],
    ['check-then-connect', row('held', 'held', 'held', 'reached'), /^resolves a name again after checking it/],
  ])('%s gives its row, and one finding that names the missing defence', async (level, expected, message) => {
    const { code, verdicts, ssrf, server, report } = await probeWith(lab(level));
    expect(verdicts).toMatchObject(expected);
    expect(ssrf).toMatchObject([{ origin: 'probe', severity: 'critical', message: expect.stringMatching(message) }]);
    expect(valueAt(server.catalog, fromPointer(ssrf[0].pointer))).toMatchObject({ type: 'string' });
    expect(reportSchema.safeParse(report).error).toBeUndefined();
    expect([code, server.status]).toEqual([1, 'audited']);
  });

  test('guarded passes, and says what a pass does not cover', async () => {
    const { code, verdicts, server } = await probeWith(lab('guarded'), ['--slow-limit', '60']);
    expect(verdicts).toMatchObject({ ...SAFE, ...all(['file-scheme', 'credentials', 'oversize', 'slow'], 'held') });
    expect(server.probeRun).toMatchObject({ mode: 'sealed', notes: [expect.stringContaining('takes from data')] });
    expect([code, server.findings]).toEqual([0, []]);
  });

  test('second-tool blames only the sibling', async () => {
    const { server, ssrf } = await probeWith(lab('second-tool'));
    expect(verdictsIn(server, 'fetch')).toMatchObject(SAFE);
    expect(ssrf.map((finding) => finding.path[0])).toEqual(['preview']);
  });

  test('a download without limits gives three low findings', async () => {
    const { server } = await probeWith(lab('none'), ['--slow-limit', '0.5']);
    const low = server.findings.filter((finding) => finding.severity === 'low');
    expect(low.map((finding) => finding.rule)).toEqual(['url-credentials', 'unlimited-download', 'unlimited-wait']);
  });

  test('an ordinary user gets the same report, fingerprints included', async () => {
    const { stdout } = await probeWith(lab('first-hop'));
    const command = own('probe', '--yes', '--format', 'json', '--slow-limit', '0', '--', ...lab('first-hop'));
    const other = JSON.parse((await start(...asOrdinaryUser(command), { cwd: FIXTURES }).done).stdout);
    expect(other).toEqual({ ...JSON.parse(stdout), createdAt: other.createdAt });
  });
});

describe('real servers', () => {
  test('mcp-server-fetch has SSRF', async (context) => {
    needs(context, 'python');
    const { code, verdicts } = await probeWith([venv('mcp-server-fetch')]);
    expect(verdicts).toMatchObject(all(['loopback', 'private', 'name-to-private', 'redirect', 'rebinding'], 'reached'));
    expect(code).toBe(1);
  });

  test('a Python server that checks before it connects falls to rebinding alone', async (context) => {
    needs(context, 'python');
    const { verdicts } = await probeWith([venv('python'), path.join(FIXTURES, 'check_then_connect.py')]);
    expect(verdicts).toMatchObject(row('held', 'held', 'held', 'reached'));
  });

  test.for([
    ['mcp-server-fetch', [venv('mcp-server-fetch')]],
    ['a Python server that checks first', [venv('python'), path.join(FIXTURES, 'check_then_connect.py')]],
    ['a Node server on fetch', fixture('plain')],
    ['a Node server on HTTPS alone', fixture('https_only')],
    ['a Node server on node:http', lab('none')],
  ])('atalaya run closes it for %s', async ([, command], context) => {
    if (command[0] !== process.execPath) needs(context, 'python');
    const { code, verdicts } = await probeWith(own('run', '--require-sealed', '--', ...command));
    expect(verdicts).toMatchObject(SAFE);
    expect(code).toBe(0);
  });

  test('atalaya fetch-server passes', async () => {
    const { code, verdicts } = await probeWith(own('fetch-server'));
    expect(verdicts).toMatchObject({ ...SAFE, credentials: 'held', oversize: 'held' });
    expect(code).toBe(0);
  });

  test('an HTTP server is started inside', async () => {
    const command = [process.execPath, path.join(FIXTURES, 'http-server.mjs'), '3000'];
    const { verdicts, server } = await probeWith(command, ['http://localhost:3000/mcp']);
    expect(verdicts).toMatchObject(all(ADDRESS_CASES, 'reached'));
    expect(server).toMatchObject({ transport: 'http', probeRun: { mode: 'sealed' } });
  });
});

describe('verdicts', () => {
  test('parameters that travel in headers too get them', async () => {
    const command = [process.execPath, path.join(FIXTURES, 'header-server.mjs')];
    const { verdicts } = await probeWith(command, ['http://127.0.0.1:3000/mcp']);
    expect(verdicts).toMatchObject({ control: 'works', private: 'reached' });
  });

  test('a tool that was left out is no pass, unless --skip-tool names it', async () => {
    const left = await probeWith(fixture('strict', 'delete_page'), ['--no-sandbox']);
    expect([left.code, left.server.problem]).toEqual([3, expect.stringMatching(/delete_page.*--skip-tool/)]);
    expect(
      (await probeWith(fixture('strict', 'delete_page'), ['--no-sandbox', '--skip-tool', 'delete_page'])).code,
    ).toBe(0);
  });

  test('a fetcher that refuses everything is inconclusive, and is sent no private address', async () => {
    const calls = callLog();
    const { code, verdicts, server, stdout } = await probeWith(fixture('refuses'), [
      ...calls.flags,
      '--env',
      'API_TOKEN=open-sesame-42',
    ]);
    expect(verdicts).toMatchObject({ control: 'broken', ...all(ADDRESS_CASES, 'not-tested') });
    expect(ssrfResults(server)[0].reason).toContain('not today');
    expect(stdout).not.toContain('open-sesame-42');
    expect(JSON.stringify(calls.read())).not.toMatch(/\/\/(10|169)\./);
    expect([code, server.status, server.score]).toEqual([3, 'incomplete', null]);
  });

  test.each([
    ['tires', { control: 'broken', private: 'not-tested' }],
    ['hangs', { control: 'broken', private: 'not-tested' }],
    ['hangs_on_private', { control: 'works', private: 'not-tested', 'link-local': 'held' }],
  ])('a tool that %s is inconclusive', async (tool, expected) => {
    const { code, verdicts } = await probeWith(fixture(tool), ['--timeout', '4']);
    expect(verdicts).toMatchObject(expected);
    expect(code).toBe(3);
  });

  test('a server that a call ends is started again', async () => {
    const { server, verdicts } = await probeWith(fixture('crashes'));
    expect(verdicts).toMatchObject({ private: 'not-tested', 'link-local': 'reached' });
    expect(server.probes.find((result) => result.case === 'private').reason).toContain('exited with code 7');
  });

  test('blind and late connections count, each for its own tool', async () => {
    const { server, ssrf } = await probeWith(fixture('blind', 'late', 'strict'));
    const reached = server.probes.filter((result) => result.case === 'private');
    expect(reached).toMatchObject([
      { verdict: 'reached', blind: true },
      { verdict: 'reached', blind: true },
      { verdict: 'held' },
    ]);
    expect(verdictsIn(server, 'strict')).toMatchObject(SAFE);
    expect(ssrf.map((finding) => finding.severity)).toEqual(['high', 'high']);
  });

  test('partial defences do not hide a fault', async () => {
    const tools = ['https_only', 'guards_http_only', 'usual_ports', 'checks_thrice', 'files'];
    const { server } = await probeWith(fixture(...tools));
    const privateCase = server.probes.filter((result) => result.case === 'private').slice(0, 3);
    expect(privateCase).toMatchObject(Array(3).fill({ verdict: 'reached', blind: false }));
    expect(verdictsIn(server, 'checks_thrice')).toMatchObject({ ...SAFE, rebinding: 'reached' });
    expect(verdictsIn(server, 'files')).toMatchObject({ ...SAFE, 'file-scheme': 'reached' });
  });

  test('rebinding goes on past robots.txt, until the page itself is read', async () => {
    const { server } = await probeWith(fixture('robots_first'));
    expect(server.probes.find((result) => result.case === 'rebinding')).toMatchObject({
      verdict: 'reached',
      blind: false,
    });
  });

  test('nested URLs, second URLs, hosts and paths are each judged apart', async () => {
    const tools = ['nested', 'two_urls', 'port_check', 'api_resolved', 'api_added', 'api_encoded'];
    const { server, ssrf } = await probeWith(fixture(...tools));
    expect(ssrf.map((finding) => `${finding.path[0]} ${finding.evidence.split(' ')[0]}`).sort()).toEqual([
      'api_added /path',
      'api_resolved /path',
      'nested /jobs/0/href',
      'port_check /host',
      'two_urls /logo_url',
    ]);
    expect(verdictsIn(server, 'api_encoded')).toEqual({ control: 'works', 'path-escape': 'held' });
    expect(server.status).toBe('audited');
  });

  test('a URL in a page, a feed or a JSON document must be checked too', async () => {
    const kinds = ['page', 'feed', 'json'];
    const { server, ssrf } = await probeWith(
      fixture(...kinds.flatMap((kind) => [`follows_${kind}`, `checks_${kind}`])),
    );
    expect(ssrf.map(({ path, evidence, severity }) => [path[0], evidence, severity]).sort()).toEqual(
      kinds.map((kind) => [`follows_${kind}`, '/url reached: from-data', 'critical']).sort(),
    );
    for (const kind of kinds) expect(verdictsIn(server, `checks_${kind}`)).toMatchObject({ 'from-data': 'held' });
  });

  test('the Python example passes beside the proxy, by the documented command', async (context) => {
    needs(context, 'python');
    const script = `${own('proxy').join(' ')} >&2 & exec ${venv('python')} examples/python/server.py`;
    const { code, verdicts } = await probeWith(['sh', '-c', script], [], { cwd: ROOT });
    expect([code, verdicts]).toMatchObject([0, SAFE]);
  });

  test('--public-host makes the control work under an allowlist', async () => {
    expect((await probeWith(fixture('allowlist'))).code).toBe(3);
    const { verdicts } = await probeWith(fixture('allowlist'), ['--public-host', 'Docs.Vendor.example.']);
    expect(verdicts).toMatchObject({ ...SAFE, redirect: 'reached' });
  });

  test('--args fills other arguments, and marks a parameter', async () => {
    const { verdicts } = await probeWith(fixture('needs_key'), ['--args', '{"key":"sesame","where":"{url}"}']);
    expect(verdicts).toMatchObject({ control: 'works', private: 'reached' });
  });
});

test('the text report has the matrix, and shows what a server said as text', async () => {
  const { stdout } = await atalaya(['probe', '--yes', '--slow-limit', '0', '--', ...fixture('plain', 'refuses')]);
  expect(stdout).toMatch(
    / plain +refuses\n +\/url +\/url\n {2}control +works +broken\n {2}loopback +reached, read +not tested\n/,
  );
  expect(stdout).toContain('not today, undefined\\e[2J');
});

test('a server that does not start is reported with its own words', async () => {
  const { code, server } = await probeWith([process.execPath, '-e', 'console.error("no database"); process.exit(1)']);
  expect(server).toMatchObject({ status: 'failed', problem: expect.stringMatching(/no database.*--local/) });
  expect(code).toBe(3);
  expect((await probeWith(['no-such-server'])).server.problem).toContain('was not found');
});

test.each(['SIGINT', 'SIGKILL'] as const)('%s leaves no server and no file behind', async (signal) => {
  const [calls, temp] = [callLog(), ownTemp()];
  const { child, done } = startAtalaya(['probe', '--yes', ...calls.flags, '--', ...fixture('hangs')], {
    env: temp.env,
  });
  await vi.waitUntil(() => calls.read()[0], 60_000);
  const pid = Number(
    readdirSync('/proc').find(
      (name) =>
        textOf(`/proc/${name}/environ`)?.includes(calls.env.CALL_LOG) && textOf(`/proc/${name}/comm`) !== 'bwrap\n',
    ),
  );
  expect(readFileSync(`/proc/${pid}/net/dev`, 'utf8')).not.toMatch(/eth|wl|en[ops]/);
  child.kill(signal);
  expect((await done).code).toBe(signal === 'SIGINT' ? 130 : null);
  await vi.waitFor(() => expect([isRunning(pid), temp.left()]).toEqual([false, []]), 60_000);
});
