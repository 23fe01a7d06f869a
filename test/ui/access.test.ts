import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { HONEST, SHELL, scripted, serve } from '../audit/support.js';
import { atalaya, scratch } from '../support/cli.js';
import { commandOf, fileSource, startUi } from './support.js';

test('no route starts, reads or deletes anything without the token, or for a foreign Host or Origin', async () => {
  const ui = await startUi();
  const server = scripted({ tools: [HONEST] });
  const { id, report } = await ui.complete(fileSource('private-name.json', [SHELL]));
  const run = await ui.begin({ from: 'command', command: commandOf(server) });
  const routes = [
    ['GET', '/api/session'],
    ['GET', '/api/audits'],
    ['GET', `/api/audits/${id}`],
    ['GET', `/api/audits/${id}/export/json`],
    ['GET', `/api/audits/${id}/compare/${id}`],
    ['GET', `/api/runs/${run.id}`],
    ['POST', `/api/runs/${run.id}/answer`, { revision: run.revision, chosen: [0] }],
    ['POST', '/api/runs', { kind: 'audit', source: fileSource('second.json', [HONEST]) }],
    ['POST', `/api/runs/${run.id}/cancel`],
    ['GET', '/api/runs'],
    ['GET', `/api/audits/${id}/setup`],
    ['GET', `/api/audits/${id}/review-preview/0`],
    ['POST', `/api/audits/${id}/pin`, { position: 0 }],
    ['POST', `/api/audits/${id}/waive`, { fingerprint: report.servers[0].findings[0].fingerprint, reason: 'known' }],
    ['GET', '/api/protection/activity'],
    ['GET', '/api/protection/servers'],
    ['POST', '/api/protection/plan', { action: 'protect' }],
    ['POST', '/api/protection/apply', { action: 'protect', digests: [], check: false }],
    ['POST', '/api/protection/tools', { server: 'notes', tool: 'search', isOn: false }],
    ['DELETE', `/api/audits/${id}`],
  ];
  const authorization = `Bearer ${ui.token}`;
  const { port } = new URL(ui.origin);
  const strangers = [
    [401, {}],
    [401, { authorization: 'Bearer null' }],
    [401, { authorization: `${authorization}x` }],
    [401, { cookie: `token=${ui.token}` }],
    [403, { authorization, host: `rebound.example:${port}` }],
    [403, { authorization, host: `127.0.0.1.rebound.example:${port}` }],
    [403, { authorization, origin: 'https://other.example' }],
    [403, { authorization, origin: 'http://127.0.0.1:1' }],
    [403, { authorization, origin: 'null' }],
  ];
  for (const [method, route, body] of routes) {
    for (const [status, headers] of strangers) {
      const response = await ui.send(method, `${route}?token=${ui.token}`, { body, headers });
      expect([route, response.status, Object.keys(response.json())]).toEqual([route, status, ['problem']]);
      expect(response.headers['access-control-allow-origin']).toBeUndefined();
    }
  }
  expect([server.starts(), readdirSync(ui.home)]).toEqual([[], ['data']]);
  expect(await ui.get(`/runs/${run.id}`)).toEqual(run);
  expect(readdirSync(ui.history)).toEqual([`${id}.json`]);

  for (const [method, route, body] of routes) {
    const headers = { authorization, host: `localhost:${port}`, origin: `http://localhost:${port}` };
    const response = await ui.send(method, route, { body, headers });
    expect([route, response.status < 300, response.headers['cache-control']]).toEqual([route, true, 'no-store']);
  }
});

test('the page has a strict CSP and no token, and only its own assets are served', async () => {
  const ui = await startUi();
  const page = await ui.send('GET', '/audits/any/catalog', { headers: {} });
  expect(page.headers['content-security-policy']).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
  expect(page.headers['content-security-policy']).not.toMatch(/unsafe|data:|\*/);
  const assets = page.text.match(/\/assets\/[^"]+/g);
  const files = [page, ...(await Promise.all(assets.map((asset) => ui.send('GET', asset, { headers: {} }))))];
  expect(files.map(({ status, text }) => [status, text.includes(ui.token)])).toEqual(Array(4).fill([200, false]));

  for (const route of ['/assets/../../cli/main.js', '/assets/..%2f..%2fcli/main.js', '/assets/..%5c..%5ccli/main.js']) {
    expect((await ui.send('GET', route, { headers: {} })).text).not.toContain('commander');
  }
  expect((await ui.send('GET', '/%61pi/audits', { headers: {} })).text).not.toContain('damaged');
  expect((await ui.send('GET', '/', { headers: { host: 'rebound.example' } })).status).toBe(403);
});

test('each launch has its own token, and listens on 127.0.0.1 alone', async () => {
  const [first, second] = await Promise.all([startUi(), startUi()]);
  const headers = { authorization: `Bearer ${first.token}` };
  expect((await second.send('GET', '/api/audits', { headers })).status).toBe(401);
  expect((await first.send('GET', '/api/audits', { headers })).status).toBe(200);
  if (process.platform !== 'linux') return;
  const socket = connect(Number(new URL(first.origin).port), '127.0.0.2');
  await expect(once(socket, 'connect')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

test('a taken port, a bad port and an unusable data folder are named', async () => {
  const folder = scratch({ file: 'text' });
  const { port } = new URL((await serve(() => {})).origin);
  const launch = (...args) => atalaya(['ui', '--no-open', '--data-dir', folder, ...args]);
  expect(await launch('--port', port)).toMatchObject({ code: 2, stderr: expect.stringContaining('is in use') });
  expect(await launch('--port', 'eighty')).toMatchObject({ code: 2, stderr: expect.stringContaining('--port takes') });
  expect(await launch('--port', '0', '--data-dir', `${folder}/file`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Choose a folder with --data-dir'),
  });
});
