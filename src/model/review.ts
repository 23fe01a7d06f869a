import { z } from 'zod';

export const reviewSchema = z.looseObject({
  status: z.enum(['complete', 'incomplete']),
  problem: z.string().optional().describe('Why the review is incomplete'),
  model: z.string(),
  endpoint: z.string().optional().describe('Where the text was sent, without credentials'),
  score: z.number().min(0).max(10).nullable().describe("The model's own opinion; the server's score is separate"),
  reasoning: z.string(),
  comments: z.array(z.looseObject({ fingerprint: z.string(), comment: z.string() })),
  caution: z.string().optional().describe("Our own reason to doubt the model's opinion"),
  discarded: z.int().optional().describe("How many of the model's findings quoted text that is not in the catalog"),
  tokens: z.looseObject({ input: z.int(), output: z.int() }),
});

export type Review = z.infer<typeof reviewSchema>;
