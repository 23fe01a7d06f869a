import { z } from 'zod';

const name = z.string().trim().max(200).optional();

const sourceSchema = z.discriminatedUnion('from', [
  z.object({ from: z.literal('lab'), variant: z.enum(['vulnerable', 'clean', 'fetcher', 'files']) }),
  z.object({
    from: z.literal('url'),
    url: z.string().trim(),
    headers: z.string().optional(),
    login: z.boolean().optional(),
    name,
  }),
  z.object({
    from: z.literal('command'),
    command: z.string().max(100_000),
    env: z.string().optional(),
    cwd: z.string().trim().optional(),
    name,
  }),
  z.object({
    from: z.literal('files'),
    env: z.string().optional(),
    files: z.array(z.object({ name: z.string().min(1), base64: z.string() })),
  }),
  z.object({
    from: z.literal('package'),
    spec: z.string().trim().min(1),
    words: z.string().optional(),
    env: z.string().optional(),
  }),
  z.object({ from: z.literal('path'), path: z.string().trim().min(1), env: z.string().optional() }),
  z.object({ from: z.literal('history'), id: z.string() }),
  z.object({ from: z.literal('machine'), env: z.string().optional() }),
]);

export const runRequestSchema = z.object({
  kind: z.enum(['audit', 'probe']),
  source: sourceSchema,
  timeoutSeconds: z.number().positive().max(3_600).optional(),
  llm: z.boolean().optional(),
  /** Paths that a server may read or write besides its own, one a line. */
  read: z.string().optional(),
  write: z.string().optional(),
  noSandbox: z.boolean().optional(),
  /** For a probe: only these tools, even if they write. */
  tools: z.array(z.string()).optional(),
  skipTools: z.array(z.string()).optional(),
  /** For a probe: a JSON object of values for other arguments. */
  args: z.string().trim().optional(),
  /** For a probe: also wait to see whether a tool gives up on a slow site. */
  slow: z.boolean().optional(),
  publicHost: z.string().trim().optional(),
});

export const answerSchema = z.object({ revision: z.int(), chosen: z.array(z.int().nonnegative()) });

export type RunRequest = z.infer<typeof runRequestSchema>;
export type Source = RunRequest['source'];
