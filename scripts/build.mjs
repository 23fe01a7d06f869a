import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync } from 'node:fs';

// Output goes to stderr, because `npm pack` and `npm start` have their own use for stdout.
const runTool = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });

rmSync('dist', { recursive: true, force: true });
runTool('node_modules/typescript/bin/tsc');
if (existsSync('web/vite.config.ts')) {
  runTool('node_modules/vite/bin/vite.js', 'build', '--config', 'web/vite.config.ts', '--logLevel', 'warn');
}
chmodSync('dist/cli/main.js', 0o755);
