import { randomUUID } from 'node:crypto';
import type { StandardSchemaV1 } from '@modelcontextprotocol/client';
import type { JsonObject } from '../base/object.js';

// Random, so that no server can name it.
const ORIGINAL = `original-${randomUUID()}`;
const EMPTY_LISTS = { tools: [], prompts: [], resources: [], resourceTemplates: [] };

/** The SDK's own result schemas drop unknown fields, and fail a whole list for one invalid entry. */
export const ANY_RESULT: StandardSchemaV1<unknown, JsonObject> = {
  '~standard': {
    version: 1,
    vendor: 'atalaya',
    validate: (value) => ({ value: ((value as JsonObject)[ORIGINAL] ?? value) as JsonObject }),
  },
};

/** From 2026-07-28 the SDK checks a list whatever schema it is given, so the real one travels inside a valid one. */
export function shieldList(result: JsonObject): JsonObject {
  if (ORIGINAL in result) return result;
  return { resultType: 'complete', ttlMs: 0, cacheScope: 'private', ...EMPTY_LISTS, [ORIGINAL]: result };
}

/** Our deadlines arrive as signals, so the SDK's own must never come first. */
export const NO_SDK_TIMEOUT = 2 ** 31 - 1;
