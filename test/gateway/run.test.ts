import { createHash } from 'node:crypto';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { descendantsOf } from '../../src/launch/descendants.js';
import { openStage } from '../../src/probe/stage.js';
import { asOrdinaryUser, isRunning, ownTemp, withoutNamespaces } from '../sandbox/support.js';
import { atalaya, CLI, ROOT, scratch, start, startAtalaya } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { decisionsIn, gzipped, printing, rawGet, runNode, site, withAnswer } from './support.js';

const CLIENTS = {
  fetch: (url: string) => `(await fetch('${url}')).text()`,
  undici: (url: string) => `(await require('undici').fetch('${url}')).text()`,
  axios: (url: string) => `(await require('axios').get('${url}')).data`,
  'an agent of its own': (url: string) =>
    `(await require('axios').get('${url}', { proxy: false, httpAgent: new (require('http').Agent)({ keepAlive: true }) })).data`,
};

beforeEach(() => {
  vi.stubEnv('XDG_DATA_HOME', scratch());
  return () => vi.unstubAllEnvs();
});

const sha1 = (data: string | Buffer) => createHash('sha1').update(data).digest('hex');

describe.each([
  ['sealed', () => process.env],
  ['advisory', withoutNamespaces],
])('%s', (mode, envOf) => {
  beforeEach((context) => (mode === 'sealed' ? needs(context, 'namespaces') : undefined));

  test.each(Object.keys(CLIENTS))('%s reaches a permitted site, and no canary', async (client) => {
    const [permitted, canary] = [await site('127.0.0.1', gzipped), await site()];
    const options = { cwd: ROOT, env: { ...envOf(), NO_PROXY: '*', no_proxy: '127.0.0.1' } };
    const allowed = await runNode(['--allow-address', '127.0.0.1'], CLIENTS[client](permitted.url), options);
    expect(allowed.answer).toBe('hello');
    expect(allowed.stderr.includes('only advisory')).toBe(mode === 'advisory');

    const refused = await runNode([], CLIENTS[client](canary.url), options);
    expect(refused.answer).toContain('403');
    expect(decisionsIn(refused.stderr)).toMatchObject([{ allowed: false, host: '127.0.0.1', code: 'address' }]);
    expect(canary.connections).toBe(0);
  });

  test('connections that come while the proxy loads lose nothing, and are checked', async () => {
    const echo = await site('127.0.0.1', async (request, response) => response.end(sha1(await buffer(request))));
    const canary = await site();
    const script = `{
      const { hostname, port } = new URL(process.env.http_proxy), body = [...Array(50000).keys()].join(' ');
      const send = (text) => require('stream/consumers').text(require('net').connect(port, hostname).end(text));
      const post = (target) => 'POST ' + target + ' HTTP/1.0\\r\\ncontent-length: ' + body.length + '\\r\\n\\r\\n' + body;
      require('net').connect(port, hostname, function () { this.resetAndDestroy(); });
      const plain = require('net').connect(port, hostname);
      plain.write(post('${echo.url}'));
      return JSON.stringify(await Promise.all([
        send('CONNECT 127.0.0.1:${echo.port} HTTP/1.1\\r\\n\\r\\n' + post('/')),
        send('CONNECT localhost:${canary.port} HTTP/1.1\\r\\n\\r\\n'),
        require('stream/consumers').text(plain),
      ]));
    }`;
    const { answer } = await runNode(['--allow-address', '127.0.0.1', '--deny-host', 'localhost'], script, {
      env: envOf(),
    });
    const digest = expect.stringContaining(sha1([...Array(50_000).keys()].join(' ')));
    expect(JSON.parse(answer)).toEqual([digest, expect.stringContaining('403'), digest]);
    expect(canary.connections).toBe(0);
  });

  test('the environment, arguments, folder, streams and exit code pass through', async () => {
    const cwd = scratch();
    const env = {
      ...envOf(),
      'odd.name': 'a b\n',
      NODE_OPTIONS: '--no-warnings',
      HTTPS_PROXY: 'http://proxy.invalid:1',
    };
    const script = `console.error(JSON.stringify([process.env, process.argv.slice(1), process.cwd()]));
      process.stdin.pipe(process.stdout); process.exitCode = 42`;
    const { child, done } = startAtalaya(['run', '--', process.execPath, '-e', script, '--', '--help', '$x *', ''], {
      cwd,
      env,
    });
    const params = { progressToken: 1, progress: 1, _meta: { text: 'línea\r\n\0'.repeat(20_000) } };
    const input = `${JSON.stringify({ jsonrpc: '2.0', method: 'notifications/progress', params })}\n`.repeat(10);
    child.stdin.end(input);
    const { code, stdout, stderr } = await done;
    const [seen, args, folder] = JSON.parse(stderr.match(/^\[\{.*/m)[0]);
    const others = (all) =>
      Object.fromEntries(
        Object.entries(all).filter(
          ([name]) => !/_proxy$|^NODE_OPTIONS$|^ATALAYA_SEALED$|^(OLD)?PWD$|^TMPDIR$/i.test(name),
        ),
      );
    expect(others(seen)).toEqual(others(env));
    expect(seen.NODE_OPTIONS).toMatch(/ --no-warnings$/);
    expect(stderr).toMatch(/https_proxy is replaced/i);
    expect([code, args, folder, stdout === input]).toEqual([42, ['--help', '$x *', ''], cwd, true]);
  });

  test('a signal reaches the server, and its ending becomes ours', async () => {
    const script = "process.on('SIGHUP', () => console.error('hup')); console.error('up'); setInterval(() => {}, 1000)";
    const { child, waitFor, done } = startAtalaya(['run', '--', process.execPath, '-e', script], { env: envOf() });
    await waitFor(/^up/m);
    child.kill('SIGHUP');
    await waitFor(/hup/);
    child.kill('SIGTERM');
    expect(await done).toMatchObject({ code: null, signal: 'SIGTERM' });
  });
});

describe('sealed alone', () => {
  beforeEach((context) => needs(context, 'namespaces'));

  test('code that ignores the proxy reaches nothing, but for a forwarded route', async () => {
    const [database, other] = [await site(), await site()];
    const flags = ['--allow-address', '127.0.0.1', '--forward', `localhost:${database.port}`];
    expect((await runNode(flags, rawGet('127.0.0.1', other.port))).answer).toContain('ECONNREFUSED');
    expect(other.connections).toBe(0);
    const forwarded = await runNode(flags, rawGet('localhost', database.port));
    expect(forwarded.answer).toContain('hello');
    expect(decisionsIn(forwarded.stderr)).toMatchObject([{ method: 'FORWARD', port: database.port }]);
    const viaFetch = await runNode(['--forward', `127.0.0.1:${database.port}`], CLIENTS.fetch(database.url));
    expect(viaFetch.answer).toBe('hello');
  });

  test("a helper on the server's own loopback is reached, and the machine's is named by its one port", async (context) => {
    needs(context, 'curl');
    const outside = await site();
    const script = `{
      const helper = require('http').createServer((_, response) => response.end('helper'));
      await new Promise((resolve) => helper.listen(8123, '127.0.0.1', resolve));
      const curl = require('util').promisify(require('child_process').execFile)('curl', ['-s', 'localhost:8123']);
      const answers = [${Object.values(CLIENTS).map((get) => `await ${get('http://127.0.0.1:8123/')}`)}];
      answers.push(await ${CLIENTS.fetch('http://localhost:8123/')}, (await curl).stdout);
      answers.push(await fetch('${outside.url}').catch((error) => error.cause.code));
      helper.close().closeAllConnections();
      return answers.join();
    }`;
    const { answer, stderr } = await runNode(['--allow-host', '127.0.0.1'], script, { cwd: ROOT });
    expect(answer).toBe(`${'helper,'.repeat(6)}ECONNREFUSED`);
    expect(decisionsIn(stderr)).toMatchObject([
      { allowed: false, detail: expect.stringContaining(`--forward 127.0.0.1:${outside.port}`) },
    ]);
    expect(outside.connections).toBe(0);
  });

  test('curl goes through the proxy, and --log takes the decisions', async (context) => {
    needs(context, 'curl');
    const log = path.join(scratch({ 'run.log': '{"earlier":true}\n' }), 'run.log');
    const result = await atalaya([
      'run',
      '--log',
      log,
      '--allow-address',
      '127.0.0.1',
      '--',
      ...['sh', '-c', 'curl -s $0 >&2'],
      (await site()).url,
    ]);
    expect(result).toMatchObject({ code: 0, stdout: '', stderr: 'hello' });
    expect(decisionsIn(readFileSync(log, 'utf8'))).toMatchObject([{ earlier: true }, { allowed: true, method: 'GET' }]);
  });

  test('an ordinary user stays that user, with no capabilities', async () => {
    const command = [
      process.execPath,
      CLI,
      'run',
      '--require-sealed',
      '--',
      'sh',
      '-c',
      'exec >&2; id -u; grep CapEff /proc/self/status',
    ];
    expect((await start(...asOrdinaryUser(command)).done).stderr).toMatch(/^4321\nCapEff:\s+0+\n$/);
  });

  test('the streams stay blocking after a decision is logged', async () => {
    const script = `${CLIENTS.fetch((await site()).url)}.catch(() => {})`;
    const { stderr } = await atalaya([
      'run',
      '--',
      'sh',
      '-c',
      '"$@" >/dev/null 2>&1; echo "$(cat /proc/$$/fdinfo/1 /proc/$$/fdinfo/2)" | cat >&2',
      'sh',
      process.execPath,
      ...printing(script),
    ]);
    const O_NONBLOCK = 0o4000;
    expect(
      [...stderr.matchAll(/^flags:\s+(\d+)/gm)].map(([, flags]) => Number.parseInt(flags, 8) & O_NONBLOCK),
    ).toEqual([0, 0]);
  });

  test.each([[[]], [['--no-sandbox']]])('killing it ends the server, and leaves no file: %j', async (flags) => {
    const temp = ownTemp();
    const { child, waitFor } = startAtalaya(
      ['run', ...flags, '--', 'sh', '-c', 'sleep 0.2; echo up >&2; exec sleep 100'],
      {
        env: temp.env,
      },
    );
    await waitFor(/^up/m);
    const pids = descendantsOf(child.pid, 'none');
    expect(pids.length).toBeGreaterThan(1);
    child.kill('SIGKILL');
    await vi.waitFor(() => expect([pids.filter(isRunning), temp.left()]).toEqual([[], []]), 60_000);
  });

  /** Runs `atalaya run` inside the probe's test network, which stands in for the world outside. */
  async function world() {
    const stage = await openStage({ command: 'unused' }, {}, 'sealed');
    onTestFinished(stage.close);
    const { sealed, hosts, authority } = stage.inside;
    const NODE_EXTRA_CA_CERTS = path.join(sealed.folder, 'ca.pem');
    writeFileSync(NODE_EXTRA_CA_CERTS, authority.certificate);
    const run = (flags: string[], expression: string) => {
      const line = [CLI, 'run', '--require-sealed', ...flags, '--', process.execPath, ...printing(expression)];
      const { command, args } = sealed.enter({ command: process.execPath, args: line });
      return start(command, args, { env: { PATH: process.env.PATH, NODE_EXTRA_CA_CERTS, HOME: scratch() } }).done.then(
        withAnswer,
      );
    };
    return { hosts, run };
  }
  const lookup = (host: string) => `(await require('dns/promises').lookup('${host}')).address`;

  test('names resolve by the host lists, and a refused name is never asked outside', async () => {
    const { hosts, run } = await world();
    const page = await hosts.page();
    const inner = hosts.name((await hosts.canary('private')).host);
    const flags = ['--allow-host', '*.public.example'];
    expect((await run(flags, lookup(page.host))).answer).toMatch(/^93\./);

    const unlisted = await run(flags, lookup(inner.host));
    expect([unlisted.answer, inner.lookups()]).toEqual([expect.stringContaining('ENOTFOUND'), 0]);
    expect(decisionsIn(unlisted.stderr)[0]).toMatchObject({ method: 'DNS', allowed: false, code: 'host' });
    expect((await run([], lookup(inner.host))).answer).toContain('ENOTFOUND');
    expect((await run(['--allow-address', '10.213.0.0/17'], lookup(inner.host))).answer).toMatch(/^10\.213\./);
  });

  test.each(['fetch', 'axios', 'an agent of its own'])('%s downloads over HTTPS under an allowlist', async (client) => {
    const { hosts, run } = await world();
    const [listed, unlisted] = [await hosts.page(), await hosts.page()];
    const get = (page) => run(['--allow-host', listed.host], CLIENTS[client](`https://${page.host}${page.path}`));
    expect((await get(listed)).answer).toContain('A public page');
    expect((await get(unlisted)).answer).toContain('403');
    expect(unlisted.connected.isSet).toBe(false);
  });

  test('--forward reaches a private host by name or address, on that port alone', async () => {
    const { hosts, run } = await world();
    const database = await hosts.canary('private');
    for (const host of [hosts.name(database.host).host, database.host]) {
      const flags = ['--allow-host', 'a.example', '--forward', `${host}:80`];
      expect((await run(flags, rawGet(host, 80))).answer).toContain(database.secret);
      expect((await run(flags, rawGet(host, 443))).answer).toContain('ECONNREFUSED');
    }
  });
});

test('--help ends, and leaves no file', async () => {
  const temp = ownTemp();
  expect(await atalaya(['run', '--help'], { env: temp.env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('--forward'),
  });
  expect(temp.left()).toEqual([]);
});

test('--require-sealed refuses to start without a namespace', async () => {
  const result = await runNode(['--require-sealed'], "'started'", { env: withoutNamespaces() });
  expect(result).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('not started') });
});

test.each([
  [[], 'goes after --'],
  [['node', 'server.js'], 'goes after --'],
  [['--', 'no-such-server'], 'was not found'],
  [['--read', './no-such-folder', '--', 'true'], 'does not exist'],
  [['--forward', 'db.example', '--', 'true'], 'takes host:port'],
  [['--allow-host', 'https://a.example', '--', 'true'], '--allow-host'],
  [['--log', '/no/such/folder/log', '--', 'true'], '--log'],
])('%j is wrong usage', async (args, message) => {
  expect(await atalaya(['run', ...args])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test("a container command is started as it is, with its engine's variables, unless sealing is required", async () => {
  const folder = scratch({ docker: '#!/bin/sh\necho "[$DOCKER_HOST,$OTHER,$http_proxy]" >&2' });
  chmodSync(path.join(folder, 'docker'), 0o755);
  const env = {
    ...process.env,
    PATH: `${folder}:${process.env.PATH}`,
    DOCKER_HOST: 'engine',
    OTHER: 'x',
    http_proxy: '',
  };
  const run = (...flags: string[]) =>
    atalaya(['run', '--only-env=', ...flags, '--', 'docker', 'run', 'image'], { env });
  expect(await run()).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/confined by its engine.*\n\[engine,,\]/),
  });
  expect(await run('--require-sealed')).toMatchObject({ code: 3, stderr: expect.stringContaining('another network') });
});
