import { z } from 'zod';

const name = z.string().trim().min(1);

export const waiverSchema = z
  .strictObject({
    fingerprint: name.toLowerCase().optional().describe('Waives this one finding, until its text changes'),
    rule: name.toLowerCase().optional().describe('With "server": waives every finding of this rule on that server'),
    server: name.optional().describe("The server's name in the report"),
    reason: z.string('a waiver needs a reason').trim().min(1, 'a waiver needs a reason'),
    expires: z.iso
      .date('expected a date as YYYY-MM-DD')
      .optional()
      .describe('The last day on which it applies, in UTC'),
  })
  .refine(({ fingerprint, rule, server }) => fingerprint ?? (rule && server), {
    error: 'a waiver needs a "fingerprint", or both "rule" and "server"',
  })
  .meta({ anyOf: [{ required: ['fingerprint'] }, { required: ['rule', 'server'] }] });

export type Waiver = z.infer<typeof waiverSchema>;
