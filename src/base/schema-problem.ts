import type { z } from 'zod';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

/** Plain words for zod's commonest complaints. A schema's own message comes before these. */
function inPlainWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'it is missing';
  const unit = issue.origin === 'string' ? ' characters long' : issue.origin === 'array' ? ' items long' : '';
  if (issue.code === 'invalid_type') return `it should be ${TYPES[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `it should be ${issue.values.map(String).join(' or ')}`;
  if (issue.code === 'too_big') return `it should be at most ${issue.maximum}${unit}`;
  if (issue.code === 'too_small')
    return `it should be ${issue.inclusive ? 'at least' : 'over'} ${issue.minimum}${unit}`;
  return undefined;
}

/** The parsed value, or the first thing that is wrong with it, such as "servers.0.name is wrong: it is missing". */
export function parseWith<T>(schema: z.ZodType<T>, value: unknown): { data: T; problem?: never } | { problem: string } {
  const { data, error } = schema.safeParse(value, { error: inPlainWords });
  const [issue] = error?.issues ?? [];
  return issue
    ? { problem: `${issue.path.join('.') || 'its top level'} is wrong: ${issue.message}` }
    : { data: data as T };
}
