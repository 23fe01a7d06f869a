import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { z } from 'zod';
import { UsageError } from '../base/errors.js';
import { MAX_BYTES, TOO_LARGE } from '../base/limits.js';
import { parseWith } from '../base/schema-problem.js';

/** Files arrive in base64, a third larger than they are. */
const LARGEST_BODY = Math.ceil(MAX_BYTES * 1.34);

export function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = parseWith(schema, value);
  // The page's fields are named as the last member is: source.name is "the name".
  if (parsed.problem !== undefined) throw new UsageError(parsed.problem.replace(/^(?:\w+\.)+(?=\w+ is)/, 'the '));
  return parsed.data;
}

export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  const length = context.req.header('content-length');
  if (length === undefined) throw new HTTPException(411, { message: 'the request must state its length' });
  if (Number(length) > LARGEST_BODY) throw new HTTPException(413, { message: `the upload ${TOO_LARGE}` });
  const body = await context.req.json().catch((error) => {
    throw error instanceof SyntaxError ? new UsageError('the request is not JSON') : error;
  });
  return checked(schema, body);
}
