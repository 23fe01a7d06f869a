import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { wayOutIn, wayOutOf } from '../../src/sandbox/network/check.js';
import { CannotSeal, seal } from '../../src/sandbox/network/index.js';
import { withPlainDns } from '../../src/sandbox/network/names.js';
import { scratch, start } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { withoutNamespaces, withUnshare } from './support.js';

const dial = (host: string, port: number) =>
  `require('net').connect(${port}, '${host}').on('error', (error) => console.log(error.code)).pipe(process.stdout)`;

async function sealedNode(cwd?: string) {
  const sealed = await seal(cwd);
  onTestFinished(sealed.close);
  const node = async (script: string) => {
    const { command, args } = sealed.enter({ command: process.execPath, args: ['-e', script] });
    return (await start(command, args).done).stdout.trim();
  };
  return { sealed, node };
}

function greet(server) {
  onTestFinished(() => void server.close());
  return server.on('connection', (socket) => socket.end('hello')).address().port;
}

describe('a sealed namespace', () => {
  beforeEach((context) => {
    needs(context, 'namespaces');
    return () => vi.unstubAllEnvs();
  });

  test("reaches a listener made for it, and none of this machine's", async () => {
    const { sealed, node } = await sealedNode();
    const outside = createServer().listen(0, '127.0.0.1');
    await once(outside, 'listening');
    expect(await node(dial('127.0.0.1', greet(outside)))).toBe('ECONNREFUSED');
    expect(await node(dial('127.0.0.1', greet(await sealed.listen('127.0.0.1', 0))))).toBe('hello');
  });

  test('resolves through our resolver, and leaves the real files alone', async () => {
    const before = readFileSync('/etc/hosts', 'utf8');
    const { sealed, node } = await sealedNode();
    await sealed.serveNames((name, family) => (name === 'a.example' ? (family === 4 ? ['127.0.0.9'] : []) : undefined));
    const port = greet(await sealed.listen('127.0.0.9', 80));
    sealed.stopMakingSockets();
    await node("require('dgram').createSocket('udp4').unref().send('garbage', 53, '127.0.0.53')");
    expect(await node(dial('A.example', port))).toBe('hello');
    expect(await node(dial('b.example', port))).toBe('ENOTFOUND');
    expect(readFileSync('/etc/hosts', 'utf8')).toBe(before);
  });

  test('keeps the user and the working folder, and removes its own folder', async () => {
    const folder = scratch();
    const { sealed, node } = await sealedNode(folder);
    expect(await node('console.log(String(process.getuid()), process.cwd())')).toBe(`${process.getuid()} ${folder}`);
    sealed.close();
    expect(existsSync(sealed.folder)).toBe(false);
  });

  test('says why it cannot be made', async () => {
    vi.stubEnv('PATH', withoutNamespaces().PATH);
    await expect(seal()).rejects.toThrow(CannotSeal);
    await expect(seal()).rejects.toThrow(/Operation not permitted.*Ubuntu 24\.04/);
  });

  test('is refused when the network is still ours', async () => {
    // The mount namespace is real, so that even a broken check would change nothing on this machine.
    const script =
      'while [ "$1" != /bin/sh ]; do shift; done; PATH=$(echo "$PATH" | cut -d: -f2-) exec unshare -rm "$@"';
    vi.stubEnv('PATH', withUnshare(script).PATH);
    await expect(seal()).rejects.toThrow(/made no new namespace/);
    expect(wayOutOf(process.pid)).toMatch(/own network/);
  });
});

describe('the check for a way out', () => {
  const dev = (...names: string[]) => `Inter-|\n face |\n${names.map((name) => `  ${name}: 0 0\n`).join('')}`;
  const tables = { dev: dev('lo', 'sit0'), route: 'Iface\tDestination\n', ipv6Route: '00 00 00200200    lo\n' };

  test.each([
    [{}, undefined],
    [{ dev: dev('lo', 'eth0') }, 'it has the interface eth0'],
    [{ dev: '' }, 'its interfaces could not be read'],
    [{ route: 'Iface\tDestination\nsit0\t00000000\n' }, 'it has a route through sit0'],
    [{ ipv6Route: '00 00 00200200  sit0\n' }, 'it has a route through sit0'],
  ])('%j gives %s', (change, expected) => {
    expect(wayOutIn({ ...tables, ...change })).toBe(expected);
  });
});

test('name services that answer from outside are dropped, and the other databases kept', () => {
  const original = 'passwd: files sss\nhosts:  files mdns4_minimal resolve [!UNAVAIL=return] dns\ngroup: files\n';
  expect(withPlainDns(original).split('\n').filter(Boolean)).toEqual([
    'passwd: files sss',
    'group: files',
    'hosts: files dns',
  ]);
});
