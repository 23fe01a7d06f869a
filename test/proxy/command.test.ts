import { expect, test } from 'vitest';
import { CANARY, certificate, childEnv, PUBLIC, startNetwork } from '../guard/support/network.js';
import { atalaya, start } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';
import { connect, get, proxyCommand, talk } from './support.js';

const HTTPX = `
import httpx, json, sys
def download(url):
    try:
        return client.get(url).text
    except httpx.ProxyError as error:
        return str(error)
with httpx.Client(follow_redirects=True, timeout=60) as client:
    print(json.dumps([download(url) for url in sys.argv[1:]]))
`;

/** Each downloads some URLs with the proxy in its environment, and gives the body or the error of each. */
const CLIENTS = {
  async curl(urls, env) {
    const results = [];
    for (const url of urls) {
      const { stdout, stderr } = await start('curl', ['-qsSLg', url], { env }).done;
      results.push(stdout + stderr);
    }
    return results;
  },
  python: async (urls, env) => JSON.parse((await start(venv('python'), ['-c', HTTPX, ...urls], { env }).done).stdout),
};

test.for([
  ['curl', 'HTTP'],
  ['curl', 'HTTPS'],
  ['python', 'HTTP'],
  ['python', 'HTTPS'],
])('%s over %s downloads from the permitted host and never reaches the canary', async ([client, scheme], context) => {
  needs(context, client);
  const tls = scheme === 'HTTPS' ? certificate() : undefined;
  const network = await startNetwork({}, tls);
  const proxy = await proxyCommand();
  const trust = tls && { SSL_CERT_FILE: tls.file, CURL_CA_BUNDLE: tls.file };
  const env = childEnv(undefined, { http_proxy: proxy.url, https_proxy: proxy.url, ...trust });
  const download = (...urls) => CLIENTS[client](urls, env);

  expect(await download(network.url(), network.redirect('/'))).toEqual(['public page', 'public page']);
  const rebinding = network.url('/once', 'rebind.example');
  // The first answer is the public host. Over HTTPS, its certificate is not for this name, so only the tunnel is opened.
  if (tls) await talk(proxy.port, connect(`rebind.example:${network.port}`)).until('200');
  else expect(await download(rebinding)).toEqual(['public page']);

  const refused = [...network.inward, network.redirect(network.inward[0]), rebinding];
  const results = await download(...refused);
  expect(results).toEqual(refused.map(() => expect.stringMatching(tls ? /403/ : /^atalaya proxy: .*address/)));
  expect(network.canaryConnections()).toBe(0);
});

test('logs one JSON line for each request, on a pooled connection too, without path or query', async () => {
  const network = await startNetwork();
  const proxy = await proxyCommand(['--deny-host', 'a.example,*.b.example']);
  for (const url of [
    network.url('/?token=1'),
    network.url(),
    network.url('/', 'inner.example'),
    'http://x.b.example/',
  ]) {
    await talk(proxy.port, get(url)).closed;
  }
  expect(await talk(proxy.port, get('/health')).closed).toMatch(/^HTTP\/1.1 200.*"ok"/s);
  const allowed = {
    ...{ time: expect.stringMatching(/^\d{4}-.*Z$/), client: '127.0.0.1', method: 'GET', allowed: true },
    ...{ host: 'public.example', port: network.port, addresses: [PUBLIC] },
  };
  expect(await proxy.stop()).toEqual([
    allowed,
    allowed,
    expect.objectContaining({ allowed: false, code: 'address', addresses: [CANARY], range: 'loopback' }),
    expect.objectContaining({ allowed: false, code: 'host', host: 'x.b.example', port: 80 }),
  ]);
  expect(network.site.seen).toBe(1);
});

test('--report-only lets unlisted hosts through, and still refuses private addresses', async () => {
  const network = await startNetwork();
  const proxy = await proxyCommand(['--report-only', '--allow-host', 'docs.example']);
  expect(await talk(proxy.port, get(network.url())).closed).toContain('public page');
  expect(await talk(proxy.port, get(network.url('/', 'inner.example'))).closed).toMatch(/^HTTP\/1.1 403/);
  expect(await proxy.stop()).toMatchObject([
    { allowed: true, wouldRefuse: 'public.example is not on the list of allowed hosts' },
    { allowed: false, code: 'address' },
  ]);
  expect(network.canaryConnections()).toBe(0);
});

test('credentials are demanded, and neither passed on nor logged', async () => {
  const network = await startNetwork();
  const proxy = await proxyCommand([], childEnv(undefined, { ATALAYA_PROXY_AUTH: 'ana:seña:1' }));
  const offer = (secret) => `proxy-authorization: Basic ${Buffer.from(secret).toString('base64')}\r\n`;
  const authority = `public.example:${network.port}`;
  for (const header of ['', offer('ana:seña'), 'proxy-authorization: Basic\r\n']) {
    for (const request of [get(network.url(), header), connect(authority, header)]) {
      expect(await talk(proxy.port, request).closed).toMatch(/^HTTP\/1.1 407.*proxy-authenticate: Basic/s);
    }
  }
  expect(network.site.seen).toBe(0);
  expect(await talk(proxy.port, get('/health')).closed).toContain('"ok"');
  const echoed = await talk(proxy.port, get(network.url('/echo'), offer('ana:seña:1'))).closed;
  expect(echoed).toMatch(/^HTTP\/1.1 200/);
  expect(echoed).not.toContain('authorization');
  expect(await talk(proxy.port, connect(authority, offer('ana:seña:1')) + get('/')).closed).toContain('public page');
  expect(JSON.stringify(await proxy.stop())).not.toMatch(/ana|Basic/);
});

test('a signal lets a download finish, and then the proxy exits with 0', async () => {
  let finish: () => void;
  const network = await startNetwork({
    '/slow'(_request, response) {
      response.write('begun');
      finish = () => response.end('ended');
    },
  });
  const proxy = await proxyCommand();
  const idle = talk(proxy.port);
  const busy = talk(proxy.port, `GET ${network.url('/slow')} HTTP/1.1\r\nhost: x\r\n\r\n`);
  await busy.until('begun');
  proxy.child.kill('SIGTERM');
  await idle.closed;
  finish();
  expect(await busy.closed).toContain('ended');
  expect((await proxy.done).code).toBe(0);
});

test.for([
  [['--listen', '0.0.0.0:0'], /--allow-unauthenticated/],
  [['--listen', '[::]:0'], /--allow-unauthenticated/],
  [['--listen', '127.0.0.1'], /--listen takes host:port/],
  [['--listen', '70000'], /--listen takes host:port/],
  [['--auth', 'nopassword'], /user:password/],
  [['--allow-host', 'https://a.example/'], /--allow-host: .*not a host pattern/],
  [['--deny-host', ''], /--deny-host: .*not a host pattern/],
  [['--allow-address', '10/8'], /--allow-address: .*not an address/],
  [['--proxy-url', 'proxy.example:3128'], /--proxy-url: .*must look like/],
  [['--idle-timeout', 'soon'], /--idle-timeout takes seconds/],
  [['--max-connections', '0'], /--max-connections takes a whole number/],
])('%j is wrong usage', async ([flags, message]) => {
  expect(await atalaya(['proxy', ...flags])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test('a port in use is named', async () => {
  const { port } = await proxyCommand();
  const { code, stderr } = await atalaya(['proxy', '--listen', String(port)]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`127.0.0.1:${port} is in use`)]);
});
