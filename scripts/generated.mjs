// The files that come from the source. `npm run generate` writes them, and a test checks that they are current.
import { z } from 'zod';
import { configSchema } from '../dist/audit/config-file.js';
import { stringifyJson } from '../dist/base/json.js';
import { rulesManual } from '../dist/formats/rule-pages.js';
import { reportSchema } from '../dist/model/report.js';

export const GENERATED = {
  'schemas/report.schema.json': stringifyJson(z.toJSONSchema(reportSchema, { target: 'draft-7', reused: 'ref' })),
  'schemas/config.schema.json': stringifyJson(z.toJSONSchema(configSchema, { target: 'draft-7', io: 'input' })),
  'docs/rules.md': rulesManual(),
};
