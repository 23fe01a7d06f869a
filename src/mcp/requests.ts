import type { StandardSchemaV1 } from '@modelcontextprotocol/client';
import type { JsonObject } from '../base/object.js';

/** The SDK's own result schemas drop unknown fields, and fail a whole list for one invalid entry. */
export const ANY_RESULT: StandardSchemaV1<unknown, JsonObject> = {
  '~standard': { version: 1, vendor: 'atalaya', validate: (value) => ({ value: value as JsonObject }) },
};

/** Our deadlines arrive as signals, so the SDK's own must never come first. */
export const NO_SDK_TIMEOUT = 2 ** 31 - 1;
