import { writeFileSync } from 'node:fs';
import { GENERATED } from './generated.mjs';

for (const [file, content] of Object.entries(GENERATED)) writeFileSync(file, content);
