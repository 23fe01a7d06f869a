import { z } from 'zod';

export const probeResultSchema = z.looseObject({
  tool: z.string(),
  parameter: z.string().describe("JSON Pointer into the tool's arguments"),
  case: z.string(),
  verdict: z.enum(['reached', 'held', 'not-tested', 'works', 'broken']),
  reason: z.string().optional().describe('Why a case was not tested, or the control is broken'),
  blind: z.boolean().optional().describe("The canary was reached, but its secret was not in the tool's answer"),
});

export const probeRunSchema = z.looseObject({
  mode: z.enum(['sealed', 'local']),
  notes: z.array(z.string()).describe('What the run does not cover'),
  cases: z.record(z.string(), z.string()).optional().describe('What each case gives the server'),
});

export type ProbeResult = z.infer<typeof probeResultSchema>;
export type ProbeRun = z.infer<typeof probeRunSchema>;
