import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(ROOT, 'dist/cli/main.js');

/** Starts a process that ends with the test at the latest. `done` gives its exit and all its output. */
export function start(command: string, args: string[], options = {}) {
  const child = spawn(command, args, options);
  const output = { stdout: '', stderr: '' };
  child.stdout?.setEncoding('utf8').on('data', (chunk) => {
    output.stdout += chunk;
  });
  child.stderr?.setEncoding('utf8').on('data', (chunk) => {
    output.stderr += chunk;
  });
  const done = new Promise<{ code: number | null; signal: string | null; stdout: string; stderr: string }>(
    (resolve, reject) => {
      child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
    },
  );
  onTestFinished(async () => {
    // It may write to a scratch folder as it ends, and that folder is removed next.
    if (child.kill()) await Promise.race([once(child, 'exit'), setTimeout(3_000, undefined, { ref: false })]);
  });

  /** The first match of a pattern in either stream, such as the address in a start-up line. */
  const waitFor = (pattern: RegExp) =>
    new Promise<RegExpMatchArray>((resolve, reject) => {
      const look = () => {
        const match = `${output.stdout}\n${output.stderr}`.match(pattern);
        if (match) resolve(match);
      };
      child.stdout?.on('data', look);
      child.stderr?.on('data', look);
      look();
      done.then(() => reject(new Error(`ended without printing ${pattern}: ${output.stderr}`)), reject);
    });
  return { child, output, done, waitFor };
}

export const startAtalaya = (args: string[], options = {}) => start(process.execPath, [CLI, ...args], options);

/** Runs the built CLI to its end, with no terminal and no input. */
export const atalaya = (args: string[], options = {}) =>
  startAtalaya(args, { stdio: ['ignore', 'pipe', 'pipe'], ...options }).done;

/** A folder with these files (objects are saved as JSON) that is removed after the test. */
export function scratch(files: Record<string, unknown> = {}) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'atalaya-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(file, isRaw ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}
