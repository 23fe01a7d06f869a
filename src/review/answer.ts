import { z } from 'zod';
import { KINDS, SEVERITIES } from '../model/severity.js';
import { ReviewFailure } from './failure.js';

/** Without a grammar to hold it, a model may write "High". */
function word<const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> {
  return z.string().trim().toLowerCase().pipe(z.enum(words));
}

const answerSchema = z.object({
  reasoning: z.string(),
  findings: z.array(
    z.object({
      entry: z.string().optional(),
      quote: z.string(),
      message: z.string(),
      kind: word(KINDS),
      severity: word(SEVERITIES),
    }),
  ),
  comments: z.array(z.object({ finding: z.string(), comment: z.string() })),
  score: z.number().min(0).max(10),
});

export type Answer = z.infer<typeof answerSchema>;

export const MOST_FINDINGS = 20;

type JsonSchema = Record<string, unknown>;

function strictObject(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

/**
 * The reasoning comes first, so that the score follows from it. Bounds keep a small model from repeating itself for
 * ever, but strict mode on Azure refuses them.
 */
export function answerJsonSchema(bounded: boolean): JsonSchema {
  const text = (maxLength: number): JsonSchema => ({ type: 'string', ...(bounded && { maxLength }) });
  const list = (properties: Record<string, JsonSchema>): JsonSchema => ({
    type: 'array',
    items: strictObject(properties),
    ...(bounded && { maxItems: MOST_FINDINGS }),
  });
  return strictObject({
    reasoning: text(800),
    findings: list({
      entry: text(12),
      quote: text(300),
      message: text(300),
      kind: { type: 'string', enum: KINDS },
      severity: { type: 'string', enum: SEVERITIES },
    }),
    comments: list({ finding: text(12), comment: text(300) }),
    score: { type: 'integer', ...(bounded && { minimum: 0, maximum: 10 }) },
  });
}

/** Only a leading train of thought and a code fence go. JSON picked out of prose could be the catalog's, echoed. */
function unwrap(content: string): string {
  const trimmed = content.trim();
  const text = trimmed.startsWith('<think>') ? (trimmed.split('</think>').at(-1) ?? '').trim() : trimmed;
  return text.startsWith('```') && text.endsWith('```') ? text.slice(3, -3).replace(/^json/i, '') : text;
}

export function parseAnswer(content: string): Answer {
  let json: unknown;
  try {
    json = JSON.parse(unwrap(content));
  } catch {
    throw new ReviewFailure('batch', "the model's answer is not valid JSON");
  }
  const { data, error } = answerSchema.safeParse(json);
  if (data) return data;
  const where = error.issues[0]?.path.join('.') || 'the top';
  throw new ReviewFailure('batch', `the model's answer is invalid at ${where}: ${error.issues[0]?.message}`);
}
