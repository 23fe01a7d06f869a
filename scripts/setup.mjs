// Makes a fresh clone ready: installs the dependencies if they are missing, then builds.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/typescript')) {
  // `npm install -g <git URL>` hands its own settings down, and they would turn this into a global install.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_config_(global|location|prefix|dry_run)$/i.test(name)),
  );
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { env, stdio: ['ignore', 2, 2] });
}
await import('./build.mjs');
