import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

// No test may read or change the pins, log and server homes of whoever runs the tests.
const folder = mkdtempSync(path.join(tmpdir(), 'atalaya-test-data-'));
process.env.XDG_DATA_HOME = folder;
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
