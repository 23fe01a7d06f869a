import { stat } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { fileProblem, isMissing, readText } from '../../base/read-text.js';
import type { LiveTarget } from '../../model/target.js';
import type { ServerEntry } from './entry.js';
import { secretsOfValue } from './secrets.js';

const LARGEST_ENV_FILE = 1024 * 1024;

async function readEnvFile(file: string): Promise<Record<string, string>> {
  const found = await stat(file);
  if (!found.isFile() || found.size > LARGEST_ENV_FILE) throw new Error('it is not a regular file of at most 1 MiB');
  return parseEnv(await readText(file)) as Record<string, string>;
}

/** What to start or contact, with all its secrets. It reads the entry's `envFile`. */
export async function loadTarget(entry: ServerEntry): Promise<{ target: LiveTarget; secrets: string[] }> {
  const { target, envFile, secrets, location } = entry;
  if (!target) throw new Error(entry.problem);
  if (!envFile || !('command' in target)) return { target, secrets };
  const values = await readEnvFile(envFile).catch((error: unknown) => {
    const cause = isMissing(error) ? 'does not exist' : `cannot be read: ${fileProblem(error)}`;
    throw new Error(`not started, because its envFile ${entry.files[0]} ${cause} (${location.file}:${location.line})`);
  });
  return {
    target: { ...target, env: { ...values, ...target.env } },
    secrets: [...secrets, ...Object.entries(values).flatMap(([name, value]) => secretsOfValue(value, name))],
  };
}
