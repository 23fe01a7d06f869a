import { writeFileSync } from 'node:fs';
import { COMPILED, GENERATED } from './generated.mjs';

for (const [file, content] of Object.entries({ ...GENERATED, ...COMPILED })) writeFileSync(file, content);
