import { packagesOf } from '../../launch/packages.js';
import { type ConfigRule, eachEntry, withCommand } from './input.js';

const PINNED = { npm: 'name@1.2.3', pypi: 'name==1.2.3', docker: 'name@sha256:… or name:1.2.3' };
/** Their versions come from the project's own lock file. */
const DEV_TOOL = /^(tsx|ts-node|vite-node)$/;
const NO_DOWNLOAD = /^--(no|no-install|offline)$/;

export const unpinnedPackage: ConfigRule = {
  id: 'unpinned-package',
  kind: 'weakness',
  owasp: ['MCP04', 'ASI04'],
  title: 'A package or image has no fixed version',
  why: 'A later start may run whatever was published last, so the code that you reviewed can change without a word.',
  fix: 'Name an exact version, and raise it on purpose.',
  examples: {
    flags: [
      ['low', 'args', withCommand('npx', '-y', '@example/notes')],
      ['low', 'args', withCommand('cmd', '/c', 'npx', '-y', '@example/notes@latest')],
      ['medium', 'args', withCommand('uvx', '--from', 'git+https://git.example/notes', 'notes')],
      ['low', 'args', withCommand('docker', 'run', '-i', '--rm', '-e', 'NOTES_TOKEN', 'registry.example:5000/notes')],
    ],
    passes: [
      withCommand('npx', '-y', '@example/notes@1.4.2'),
      withCommand('uvx', '--python', '3.12', 'notes==1.4.2'),
      withCommand('docker', 'run', '-i', '--rm', 'example/notes:1.4.2'),
      withCommand('npx', './tools/notes'),
    ],
  },
  check: eachEntry(function* ({ invocations }) {
    for (const invocation of invocations) {
      const { program, command, args } = invocation;
      for (const { ecosystem, spec, from, isPinned } of packagesOf(invocation)) {
        const at = args.findIndex(({ text }) => text === spec || text.endsWith(`=${spec}`));
        const isOffline = args.slice(0, at).some(({ text }) => NO_DOWNLOAD.test(text));
        if (isPinned || from === 'local' || isOffline || DEV_TOOL.test(spec) || /[@=]\$/.test(spec)) continue;
        const isFromSource = from === 'source';
        yield {
          line: (args[at] ?? command).line,
          keys: ['args'],
          severity: isFromSource ? 'medium' : 'low',
          evidence: spec,
          message: `lets ${program} ${isFromSource ? 'run whatever a repository or URL holds that day' : 'fetch whichever version is newest'}`,
          fix: isFromSource ? 'Name a commit or a release.' : `Name an exact version, as in ${PINNED[ecosystem]}.`,
        };
      }
    }
  }),
};
