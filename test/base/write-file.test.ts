import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeWhole } from '../../src/base/write-file.js';
import { scratch } from '../support/cli.js';

test('replaces a file and keeps its mode, unless one is given', async () => {
  const file = path.join(scratch({ a: 'old' }), 'a');
  chmodSync(file, 0o664);
  await writeWhole(file, 'new');
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', 0o664]);
  await writeWhole(file, 'newer', { mode: 0o600 });
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('does not write through a link, and leaves no draft', async () => {
  const folder = scratch({ victim: 'mine' });
  symlinkSync('victim', path.join(folder, 'link'));
  await expect(writeWhole(path.join(folder, 'link'), 'x')).rejects.toThrow('link could not be written: it is a link');
  expect(readFileSync(path.join(folder, 'victim'), 'utf8')).toBe('mine');
  expect(readdirSync(folder).sort()).toEqual(['link', 'victim']);
});
