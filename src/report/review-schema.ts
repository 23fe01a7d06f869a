import { z } from 'zod';

export const reviewSchema = z.looseObject({
  status: z.enum(['complete', 'incomplete']),
  problem: z.string().optional().describe('Why the review is incomplete'),
  model: z.string(),
  score: z.number().min(0).max(10).nullable().describe("The model's own opinion; the server's score is separate"),
  reasoning: z.string(),
  comments: z.array(z.looseObject({ fingerprint: z.string(), comment: z.string() })),
  tokens: z.looseObject({ input: z.int(), output: z.int() }),
});

export type Review = z.infer<typeof reviewSchema>;
