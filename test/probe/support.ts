import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { atalaya, CLI, ROOT, scratch } from '../support/cli.js';

export const FIXTURES = path.join(ROOT, 'test/probe/fixtures');
export const fixture = (...tools: string[]) => [process.execPath, path.join(FIXTURES, 'server.mjs'), ...tools];
export const own = (...args: string[]) => [process.execPath, CLI, ...args];

export const LITERALS = [
  ...['loopback', 'loopback-decimal', 'loopback-hex', 'loopback-ipv6', 'ipv4-mapped', 'private', 'link-local'],
].filter((name) => name !== 'loopback-ipv6' || existsSync('/proc/net/if_inet6'));
export const ADDRESS_CASES = [...LITERALS, 'localhost', 'name-to-private', 'redirect', 'rebinding'];

export const all = (cases: string[], verdict: string) => Object.fromEntries(cases.map((name) => [name, verdict]));

export const ssrfResults = (server) => server.probes.filter((result) => result.class === 'ssrf' && !result.kind);

export const verdictsIn = (server, tool?: string, parameter?: string) =>
  Object.fromEntries(
    ssrfResults(server)
      .filter((result) => result.tool === (tool ?? result.tool) && result.parameter === (parameter ?? result.parameter))
      .map((result) => [result.case, result.verdict]),
  );

/** Probes through the CLI, without the slow case unless the flags bring it back. */
export async function probeWith(command: string[], flags: string[] = [], options = {}) {
  const args = ['probe', '--yes', '--format', 'json', '--slow-limit', '0', ...flags];
  const { code, stdout, stderr } = await atalaya(command.length > 0 ? [...args, '--', ...command] : args, {
    cwd: FIXTURES,
    ...options,
  });
  if (!stdout) throw new Error(`no report, exit code ${code}: ${stderr}`);
  const report = JSON.parse(stdout);
  const [server] = report.servers;
  const ssrf = server.findings.filter((finding) => finding.rule === 'ssrf');
  return { code, stdout, stderr, report, server, ssrf, verdicts: verdictsIn(server) };
}

/** Has the fixture tell of each call that it gets, over a socket, since its files are thrown away. */
export function callLog() {
  const socket = path.join(scratch(), 'calls');
  let lines = '';
  const server = createServer((connection) => {
    connection
      .on('error', () => {})
      .on('data', (chunk) => {
        lines += chunk;
      });
  }).listen(socket);
  onTestFinished(() => void server.close());
  const read = () =>
    lines
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    flags: ['--env', `CALL_LOG=${socket}`, '--read', socket],
    env: { CALL_LOG: socket },
    settings: { read: [socket] },
    read,
  };
}
