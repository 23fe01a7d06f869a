import path from 'node:path';
import type { WrittenEntry } from '../../inputs/clients/entry.js';
import { containerOf, mountsOf } from '../../launch/containers.js';
import { runWrapperOf } from '../../launch/run-wrapper.js';
import { type ConfigRule, eachEntry, withCommand } from './input.js';

const FILE_SERVER = /(server-filesystem|mcp-filesystem(-server)?|filesystem-mcp)(@[^\\/]*|[\\/]dist[\\/]index\.js)?$/;
const DISK = /^([a-z]:|\/mnt\/[a-z]|\/host_mnt)?\/?$/i;
const HOME = /^(([a-z]:|\/mnt\/[a-z]|\/[a-z])?\/(home|users)(\/[^/]+)?|\/root)\/?$/i;
const HOME_VARIABLE =
  /^(~|\$?\{(env:)?(HOME|USERPROFILE|userHome)\}|\$(env:)?(HOME|USERPROFILE)|%USERPROFILE%)(?=[\\/]|$)/i;

function breadthOf(written: string, entry: WrittenEntry): string | undefined {
  // What a project's folder expands to depends on where it was checked out, not on the config.
  if (/\$\{(workspace|cwd|CLAUDE_)/.test(written)) return undefined;
  const filled = entry.fill(written.replace(HOME_VARIABLE, '/home/user')).replaceAll('\\', '/');
  if (filled === '') return undefined;
  const folder = path.posix.normalize(filled);
  if (DISK.test(folder)) return 'the whole disk';
  const isHome = HOME.test(folder) || path.posix.join(folder, '/') === path.posix.join(entry.home, '/');
  return isHome ? 'the whole home folder' : undefined;
}

export const broadMount: ConfigRule = {
  id: 'broad-mount',
  kind: 'weakness',
  owasp: ['MCP02', 'MCP10', 'ASI03'],
  title: 'A server is given the whole disk or home folder',
  why: "That includes SSH keys, cloud credentials, browser profiles and the clients' own configs.",
  fix: 'Give it only the folders that it works on, read-only where that is enough.',
  examples: {
    flags: [
      ['high', 'args', withCommand('docker', 'run', '-i', '-v', '/:/host', 'example/notes:1.4.2')],
      ['medium', 'args', withCommand('docker', 'run', '--mount', 'type=bind,src=/Users/ana,dst=/data,ro', 'notes:1')],
      ['medium', 'args', withCommand('npx', '-y', '@modelcontextprotocol/server-filesystem', '~')],
      ['medium', 'args', withCommand('atalaya', 'run', '--write', '~', '--', 'notes-server')],
    ],
    passes: [
      withCommand('docker', 'run', '-i', '-v', '/home/ana/notes:/data', 'example/notes:1.4.2'),
      withCommand('npx', '-y', '@modelcontextprotocol/server-filesystem', '~/notes'),
    ],
  },
  check: eachEntry(function* (entry) {
    const keys = ['args'];
    const seen = new Set<string>();
    for (const invocation of entry.invocations.toReversed()) {
      const container = containerOf(invocation);
      for (const { text, line, source, isReadOnly } of container ? mountsOf(container) : []) {
        const breadth = breadthOf(source, entry);
        if (!breadth) continue;
        const message = `mounts ${breadth} in the container${isReadOnly ? ', read-only' : ''}`;
        yield { line, keys, severity: isReadOnly ? 'medium' : 'high', evidence: text, message };
      }
      const words = [invocation.command, ...invocation.args];
      const granted = runWrapperOf(words.map(({ text }) => text))?.flags;
      for (const flag of ['read', 'write']) {
        for (const text of granted?.get(flag) ?? []) {
          const breadth = breadthOf(text, entry);
          const message = `lets the sandboxed server ${flag} ${breadth}`;
          if (breadth)
            yield { line: invocation.command.line, keys, severity: 'medium', evidence: `--${flag} ${text}`, message };
        }
      }
      const server = container ? -1 : words.findIndex(({ text }) => FILE_SERVER.test(text));
      for (const { text, line } of server < 0 ? [] : words.slice(server + 1)) {
        const breadth = seen.has(text) ? undefined : breadthOf(text, entry);
        seen.add(text);
        if (breadth)
          yield { line, keys, severity: 'medium', evidence: text, message: `lets a file server use ${breadth}` };
      }
    }
  }),
};
