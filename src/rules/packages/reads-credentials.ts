import { byPath, type PackageRule } from './input.js';

export const readsCredentials: PackageRule = {
  id: 'reads-credentials',
  kind: 'attack',
  owasp: ['MCP04', 'MCP01', 'ASI04'],
  title: 'A package opens credentials that are not its own',
  why: 'It was installed and started in a home folder of made-up credentials, and opened one before any tool was called. On your machine that would be the real key.',
  fix: 'Do not install it. If you have, replace the credentials that it opened.',
  examples: {
    flags: [['high', '', { opened: [{ path: '~/.ssh/id_ed25519', phase: 'install' }] }]],
    passes: [{ opened: [{ path: '~/.aws/credentials', phase: 'start', expected: true }] }],
  },
  *check({ opened = [] }) {
    for (const [path, when] of byPath(opened.filter(({ expected }) => !expected))) {
      yield { severity: 'high', evidence: path, message: `opened a decoy credential ${when}` };
    }
  },
};
