import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { site } from '../gateway/support.js';
import { scratch } from '../support/cli.js';
import { venv } from '../support/needs.js';

/** An npm archive of `demo-server` 1.0.0, whose program is main.mjs. */
export function tarballOf(files: Record<string, unknown>, more = {}) {
  const manifest = { name: 'demo-server', version: '1.0.0', bin: { 'demo-server': 'main.mjs' }, ...more };
  const entries = Object.entries({ ...files, 'package.json': manifest }).map(([name, text]) => [
    `package/${name}`,
    text,
  ]);
  return {
    manifest,
    bytes: execFileSync('tar', ['-czf', '-', 'package'], { cwd: scratch(Object.fromEntries(entries)) }),
  };
}

/** A wheel of `demo` 1.0, whose program is `main` in demo.py. */
export function wheelOf(files: Record<string, string>) {
  const all = {
    'demo-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n',
    'demo-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'demo-1.0.dist-info/entry_points.txt': '[console_scripts]\ndemo = demo:main\n',
    'demo-1.0.dist-info/RECORD': '',
    ...files,
  };
  const [cwd, name] = [scratch(all), 'demo-1.0-py3-none-any.whl'];
  const top = new Set(Object.keys(all).map((file) => file.split('/')[0]));
  execFileSync(venv('python'), ['-m', 'zipfile', '-c', name, ...top], { cwd });
  return { name, file: path.join(cwd, name), bytes: readFileSync(path.join(cwd, name)) };
}

/** Answers only requests that bring `authorization`, if that is given, and none once `isDown` is set. */
async function registry(respond, authorization?: string) {
  const made = await site('127.0.0.1', (request, response) => {
    if (state.isDown) request.socket.destroy();
    else if (authorization && request.headers.authorization !== authorization) response.writeHead(401).end();
    else respond(request.url, response, made.url);
  });
  const state = { url: made.url, isDown: false };
  return state;
}

export const npmRegistry = ({ manifest, bytes }, authorization?: string) =>
  registry((url, response, base) => {
    if (url === '/demo.tgz') return response.end(bytes);
    if (url !== '/demo-server') return response.writeHead(404).end();
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `${base}demo.tgz`, integrity } } };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ name: manifest.name, 'dist-tags': { latest: '1.0.0' }, versions }));
  }, authorization);

export const pythonIndex = ({ name, bytes }, authorization?: string) =>
  registry((url, response) => {
    if (url.endsWith('.whl')) response.end(bytes);
    else if (url !== '/demo/') response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': 'text/html' }).end(`<a href="/${name}">${name}</a>`);
  }, authorization);
