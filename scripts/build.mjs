import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, rmSync } from 'node:fs';

// Output goes to stderr, because `npm pack` and `npm start` have their own use for stdout.
const runTool = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });

rmSync('dist', { recursive: true, force: true });
runTool('node_modules/typescript/bin/tsc');
// PDFs in Chinese, Japanese and Korean name character maps that unpdf does not ship.
cpSync('node_modules/pdfjs-dist/cmaps', 'dist/servers/fetch/cmaps', { recursive: true });
if (existsSync('web/vite.config.ts')) {
  runTool('node_modules/vite/bin/vite.js', 'build', '--config', 'web/vite.config.ts', '--logLevel', 'warn');
}
await import('./bundle.mjs');
chmodSync('dist/cli/main.js', 0o755);
