import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { atalaya, CLI, ROOT, scratch } from '../support/cli.js';

export const FIXTURES = path.join(ROOT, 'test/probe/fixtures');
export const fixture = (...tools: string[]) => [process.execPath, path.join(FIXTURES, 'server.mjs'), ...tools];
export const own = (...args: string[]) => [process.execPath, CLI, ...args];

export const LITERALS = [
  ...['loopback', 'loopback-decimal', 'loopback-hex', 'loopback-ipv6', 'ipv4-mapped', 'private', 'link-local'],
].filter((name) => name !== 'loopback-ipv6' || existsSync('/proc/net/if_inet6'));
export const ADDRESS_CASES = [...LITERALS, 'localhost', 'name-to-private', 'redirect', 'rebinding'];

export const all = (cases: string[], verdict: string) => Object.fromEntries(cases.map((name) => [name, verdict]));

export const verdictsIn = (server, tool?: string, parameter?: string) =>
  Object.fromEntries(
    server.probes
      .filter((result) => result.tool === (tool ?? result.tool) && result.parameter === (parameter ?? result.parameter))
      .map((result) => [result.case, result.verdict]),
  );

/** Probes through the CLI, without the slow case unless the flags bring it back. */
export async function probeWith(command: string[], flags: string[] = [], options = {}) {
  const args = ['probe', '--yes', '--format', 'json', '--slow-limit', '0', ...flags];
  const { code, stdout, stderr } = await atalaya(command.length > 0 ? [...args, '--', ...command] : args, options);
  if (!stdout) throw new Error(`no report, exit code ${code}: ${stderr}`);
  const report = JSON.parse(stdout);
  const [server] = report.servers;
  const ssrf = server.findings.filter((finding) => finding.rule === 'ssrf');
  return { code, stdout, stderr, report, server, ssrf, verdicts: verdictsIn(server) };
}

/** Has the fixture write down each call that it gets. */
export function callLog() {
  const file = path.join(scratch({ 'calls.jsonl': '' }), 'calls.jsonl');
  const read = () =>
    readFileSync(file, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { flags: ['--env', `CALL_LOG=${file}`], env: { CALL_LOG: file }, read };
}
