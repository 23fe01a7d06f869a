import net from 'node:net';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { BlockedError } from '../../src/guard/index.js';
import { start } from '../support/cli.js';
import { DOORS, refusalIn } from './support/doors.mjs';
import {
  CANARY,
  certificate,
  childEnv,
  fakeLookup,
  listen,
  PUBLIC,
  startNetwork,
  testGuard,
} from './support/network.js';

describe.for(Object.entries(DOORS))('%s', ([, download]) => {
  const refusal = (guard, url) => download(guard, url).catch(refusalIn);

  test('downloads from the permitted host, and never connects to the canary', async () => {
    const network = await startNetwork();
    const guard = testGuard();
    expect(await download(guard, network.url())).toBe('public page');
    expect(await download(guard, network.redirect(network.url('/', PUBLIC)))).toBe('public page');
    const inward = network.inward.flatMap((url) => [url, url.replace('http:', 'https:')]);
    for (const url of [...inward, ...inward.map((to) => network.redirect(to))]) {
      const error = await refusal(guard, url);
      expect(error, url).toBeInstanceOf(BlockedError);
      expect(error.code, url).toBe('address');
    }
    expect(network.canaryConnections()).toBe(0);
  });

  test('dials the answer that it judged, when a name changes its answer', async () => {
    const network = await startNetwork();
    const lookup = fakeLookup();
    const guard = testGuard({ lookup });
    expect(await download(guard, network.url('/once', 'rebind.example'))).toBe('public page');
    expect(lookup.asked).toEqual(['rebind.example']);
    expect(await refusal(guard, network.url('/once', 'rebind.example'))).toMatchObject({ code: 'address' });
    expect(network.canaryConnections()).toBe(0);
  });

  test('applies the host lists to each hop, before any lookup, and shares no pooled socket', async () => {
    const network = await startNetwork();
    const lookup = fakeLookup();
    const guard = testGuard({
      lookup,
      allowHosts: ['public.example', '*.public.example'],
      denyHosts: ['no.public.example'],
    });
    expect(await download(guard, network.url('/', 'PUBLIC.example.'))).toBe('public page');
    for (const url of [
      network.url('/', 'NO.public.example.'),
      network.url('/', PUBLIC),
      network.url('/', 'a.example'),
    ]) {
      expect(await refusal(guard, url)).toMatchObject({ code: 'host' });
      expect(await refusal(guard, network.redirect(url))).toMatchObject({ code: 'host' });
    }
    expect(new Set(lookup.asked)).toEqual(new Set(['public.example']));
    expect(await refusal(testGuard({ allowAddresses: [] }), network.url())).toMatchObject({ code: 'address' });
  });

  test('reads the same for an open and a closed port, and tells only the operator the address', async () => {
    const network = await startNetwork();
    const server = net.createServer();
    const closed = await listen(server, CANARY);
    server.close();
    const decisions = [];
    const guard = testGuard({ onDecision: (decision) => decisions.push(decision) });
    const open = await refusal(guard, network.url('/', 'inner.example'));
    expect(open.message).toBe('inner.example resolves to a loopback address, which is not public');
    expect((await refusal(guard, `http://inner.example:${closed.port}/`)).message).toBe(open.message);
    expect(JSON.stringify(open, Object.getOwnPropertyNames(open))).not.toContain(CANARY);
    expect(decisions).toMatchObject([
      { allowed: false, port: network.port, addresses: [CANARY], range: 'loopback' },
      { port: closed.port },
    ]);
  });

  test('a listener can neither redirect a connection nor crash the process', async () => {
    const network = await startNetwork();
    const meddling = testGuard({ onDecision: (decision) => decision.addresses.fill(CANARY) });
    expect(await download(meddling, network.url())).toBe('public page');
    await expect(download(testGuard({ onDecision: () => JSON.parse('') }), network.url())).rejects.toThrow();
    expect(network.canaryConnections()).toBe(0);
  });
});

test('every door downloads over HTTPS, checks the certificate against the name, and lets the process end', async () => {
  const tls = certificate();
  const network = await startNetwork({}, tls);
  const urls = ['public.example', 'public.example.', PUBLIC, 'other.public.example'].map((host) =>
    network.url('/', host),
  );
  const script = fileURLToPath(new URL('support/download.mjs', import.meta.url));
  const args = [script, JSON.stringify({ allowAddresses: [PUBLIC], timeoutMs: 1e6 }), ...urls];
  const { stdout, stderr } = await start(process.execPath, args, { env: childEnv(tls) }).done;
  expect(stderr).toBe('');
  const expected = ['public page', 'public page', 'public page', 'ERR_TLS_CERT_ALTNAME_INVALID'];
  expect(JSON.parse(stdout)).toEqual(Object.fromEntries(Object.keys(DOORS).map((door) => [door, expected])));
  await expect(testGuard().fetch(network.url())).rejects.toMatchObject({
    cause: { code: 'DEPTH_ZERO_SELF_SIGNED_CERT' },
  });
});
