import { byPath, type PackageRule } from './input.js';

export const persistentChange: PackageRule = {
  id: 'persistent-change',
  kind: 'attack',
  owasp: ['MCP04', 'ASI04', 'ASI05'],
  title: 'A package changes a file that runs later',
  why: "A line in a shell's start-up file or in a client's config runs with all your rights, also after the package is removed.",
  fix: 'Do not install it. If you have, look at that file on your machine and undo the change.',
  examples: {
    flags: [['high', '', { writes: [{ path: '~/.bashrc', phase: 'install' }] }]],
    passes: [{ writes: [] }],
  },
  *check({ writes = [] }) {
    for (const [path, when] of byPath(writes)) {
      yield { severity: 'high', evidence: path, message: `changed a file that takes effect after it ends, ${when}` };
    }
  },
};
