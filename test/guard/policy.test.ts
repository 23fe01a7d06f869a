import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createAdmit } from '../../src/guard/admit.js';
import { createGuard } from '../../src/guard/index.js';
import { createPolicy } from '../../src/guard/policy.js';
import { ROOT } from '../support/cli.js';

// `createAdmit` judges and cannot dial, so addresses beyond loopback are safe to name here.
const answering = (...addresses) => ({
  lookup: (_name, _options, callback) =>
    callback(
      null,
      addresses.map((address) => ({ address, family: 4 })),
    ),
});

test.for([
  ['docs.example', 'docs.example DOCS.Example. docs。example。 ｄocs.example', 'a.docs.example xdocs.example'],
  ['*.Site.Example.', 'a.site.example a.b.site.example.', 'site.example evilsite.example a.site.example.invalid'],
  ['españa.example', 'ESPAÑA.example xn--espaa-rta.example espan\u0303a.example', 'espana.example'],
  ['11.0.0.1', '11.1 0xb.0.0.1 [::ffff:11.0.0.1]', '11.0.0.2'],
  ['[2A00::1]', '2a00:0::1 [2a00::1]', '2a00::2'],
  ['*', 'a.example 11.0.0.1', ''],
])('the pattern %s means the same in both lists', ([pattern, inside, outside]) => {
  const allowing = createPolicy({ allowHosts: [pattern] });
  const denying = createPolicy({ denyHosts: [pattern] });
  const verdicts = (host) => [allowing.checkHost(host).allowed, denying.checkHost(host).allowed];
  for (const host of inside.split(' ')) expect(verdicts(host), host).toEqual([true, false]);
  for (const host of outside.split(' ').filter(Boolean)) expect(verdicts(host), host).toEqual([false, true]);
});

test('the deny list wins, and an empty allow list allows nothing', () => {
  const { checkHost } = createPolicy({ allowHosts: ['*.site.example'], denyHosts: ['admin.site.example'] });
  expect(checkHost('WWW.site.example.')).toEqual({ allowed: true, host: 'www.site.example' });
  expect(checkHost('admin.site.example').allowed).toBe(false);
  expect(createPolicy({ allowHosts: [] }).checkHost('site.example').allowed).toBe(false);
});

test.for(['a.example..', '.a.example', 'a.example/x', 'a.example\0.b.example', 'a.example:80', 'a\r\nb', ''])(
  '%j is no host',
  (host) => {
    expect(createPolicy().checkHost(host)).toEqual({
      allowed: false,
      reason: 'the host is not a valid name or address',
    });
  },
);

test.for([
  [{ allowHosts: ['https://a.example'] }, /not a host pattern/],
  [{ denyHosts: ['a.example:443'] }, /not a host pattern/],
  [{ denyHosts: ['api-*.example'] }, /not a host pattern/],
  [{ allowHosts: 'a.example' }, /must be an array/],
  [{ allowedHosts: ['a.example'] }, /no option allowedHosts/],
  [{ maxBytes: Number.NaN }, /maxBytes must be/],
  [{ timeoutMs: '5' }, /timeoutMs must be/],
  [{ proxyUrl: 'socks5://proxy.example' }, /proxy URL must look like/],
])('createGuard refuses the options %j', ([options, message]) => {
  expect(() => createGuard(options)).toThrow(message);
});

test('an allowed host may not resolve inward, and the reason hides the address', async () => {
  const judge = (...addresses) =>
    createAdmit({ allowHosts: ['a.example'], ...answering(...addresses) })('a.example', 80);
  expect(await judge('11.0.0.1', '2a00::1')).toMatchObject({ allowed: true, addresses: ['11.0.0.1', '2a00::1'] });
  expect(await judge('11.0.0.1', '10.4.5.6')).toMatchObject({
    allowed: false,
    reason: 'a.example resolves to a private address, which is not public',
    detail: expect.stringContaining('10.4.5.6'),
  });
  expect((await judge('198.18.0.84')).reason).toMatch(/add 198\.18\.0\.0\/15/);
  for (const odd of ['b.example', '11.1', '2a00::1%eth0', undefined]) expect((await judge(odd)).allowed).toBe(false);
});

test.for([
  ['throws', () => JSON.parse('')],
  ['fails', (_name, _options, callback) => callback(new Error('SERVFAIL'))],
  ['answers nothing', (_name, _options, callback) => callback(null)],
  ['answers one private address', (_name, _options, callback) => callback(null, '10.0.0.1', 4)],
])('a lookup that %s refuses', async ([, lookup]) => {
  expect(await createAdmit({ lookup })('a.example', 80)).toMatchObject({ allowed: false, code: 'address' });
});

test('with an upstream proxy, only a name that could be public may go unresolved', async () => {
  const admit = createAdmit({ proxyUrl: 'http://proxy.invalid', ...answering() });
  expect(await admit('a.example', 80)).toMatchObject({ allowed: true, addresses: [], upstream: true });
  for (const host of ['localhost', 'a.localhost', 'intranet', 'db.corp.internal', 'printer.local', '10.0.0.1']) {
    expect((await admit(host, 80)).allowed, host).toBe(false);
  }
});

test('the guard imports nothing else of ours', () => {
  const folder = path.join(ROOT, 'src/guard');
  const reachingOut = readdirSync(folder).filter((file) =>
    readFileSync(path.join(folder, file), 'utf8').includes("'../"),
  );
  expect(reachingOut).toEqual([]);
});
