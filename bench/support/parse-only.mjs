// The least that any auditor must do with a folder of catalogs.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const [, , folder] = process.argv;
for (const name of readdirSync(folder)) JSON.parse(readFileSync(path.join(folder, name), 'utf8'));
