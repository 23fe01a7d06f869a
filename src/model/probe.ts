import { z } from 'zod';

export const probeResultSchema = z.looseObject({
  tool: z.string().describe("A tool's or a prompt's name, or a resource's URI template"),
  kind: z.enum(['prompt', 'template']).optional().describe('Absent for a tool'),
  parameter: z.string().describe("JSON Pointer into the tool's arguments"),
  pointer: z.string().optional().describe('JSON Pointer to the parameter in the catalog'),
  class: z.string().optional().describe('The class of fault; ssrf when absent'),
  case: z.string(),
  verdict: z.enum(['reached', 'held', 'not-tested', 'works', 'broken']),
  reason: z.string().optional().describe('Why a case was not tested, or the control is broken'),
  isGap: z.boolean().optional().describe('The case was cut short'),
  blind: z.boolean().optional().describe("The canary was reached, but its secret was not in the tool's answer"),
  proof: z.enum(['read', 'opened', 'written', 'moved', 'ran']).optional().describe('What became of a canary file'),
  input: z.string().optional().describe('The value that reached the canary'),
});

export const probeRunSchema = z.looseObject({
  mode: z.enum(['sealed', 'local']),
  notes: z.array(z.string()).describe('What the run does not cover'),
  held: z
    .array(z.looseObject({ pointer: z.string(), class: z.string() }))
    .optional()
    .describe('Parameters whose control worked, and that held against a whole class'),
  cases: z.record(z.string(), z.string()).optional().describe('What each case gives the server'),
});

export type ProbeResult = z.infer<typeof probeResultSchema>;
export type ProbeRun = z.infer<typeof probeRunSchema>;
