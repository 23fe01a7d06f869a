import { z } from 'zod';
import type { Confinement } from './sandbox.js';

/** Apart from sandbox.ts, which `run` loads at every start. */
export const confinementSchema: z.ZodType<Confinement> = z.object({
  by: z.enum(['bubblewrap', 'engine', 'none']),
  reason: z.string().optional(),
  read: z.array(z.string()).optional(),
  write: z.array(z.string()).optional(),
});
