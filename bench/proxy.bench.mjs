// `atalaya proxy`, logging to a file, against a bare Node proxy: a 2 KB page, 16 at a time. Plain HTTP keeps its
// connections alive; each CONNECT opens a new tunnel for one request.
import { closeSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Agent } from 'undici';
import { comparison, rate, script, serve } from './guard/load.mjs';
import { CLI, compare } from './support/measure.mjs';

const ROUNDS = 21;

function throughTunnel(proxy, site) {
  return new Promise((resolve, reject) => {
    const socket = connect({ host: proxy.hostname, port: proxy.port, noDelay: true });
    socket.write(`CONNECT ${site.host} HTTP/1.1\r\nhost: ${site.host}\r\n\r\n`);
    socket.once('data', () => socket.write(`GET / HTTP/1.1\r\nhost: ${site.host}\r\nconnection: close\r\n\r\n`));
    socket.on('error', reject).on('end', () => resolve(socket.bytesRead));
  });
}

export default async function* measure() {
  const folder = mkdtempSync(path.join(tmpdir(), 'atalaya-bench-'));
  const log = openSync(path.join(folder, 'decisions.jsonl'), 'w');
  const agent = new Agent();
  const servers = [];
  try {
    servers.push(await serve([script('site.mjs')]), await serve([script('bare-proxy.mjs')]));
    servers.push(await serve([CLI, 'proxy', '--listen', '0', '--allow-address', servers[0].url.hostname], log));
    servers.push(await serve([script('bare-proxy.mjs')]));
    const [site, bare, ours, secondBare] = servers.map((server) => server.url);
    const forwarded = async ({ origin }) => {
      const { body } = await agent.request({ origin, path: site.href, method: 'GET', headers: { host: site.host } });
      return (await body.text()).length;
    };
    const race = (count, download) =>
      compare(ROUNDS, {
        baseline: () => rate(count, () => download(bare, site)),
        control: () => rate(count, () => download(secondBare, site)),
        subject: () => rate(count, () => download(ours, site)),
      });
    yield comparison('plain HTTP against a bare proxy', 0.8, await race(1500, forwarded));
    yield comparison('CONNECT against a bare proxy', 0.8, await race(400, throughTunnel));
  } finally {
    await agent.destroy();
    for (const server of servers) server.stop();
    closeSync(log);
    rmSync(folder, { recursive: true });
  }
}
