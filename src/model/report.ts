// Objects are loose, so that a report written by a later release opens whole.
// Import this module with `import type` unless you parse a report: loading zod slows every start.
import { z } from 'zod';
import { packageSchema } from './package.js';
import { probeResultSchema, probeRunSchema } from './probe.js';
import { reviewSchema } from './review.js';
import { confinementSchema } from './sandbox-schema.js';
import { KINDS, SEVERITIES } from './severity.js';
import { waiverSchema } from './waiver.js';

const locationSchema = z.looseObject({ file: z.string(), line: z.int().positive() });

const capabilitySchema = z.enum([
  'executes',
  'writes',
  'deletes',
  'files',
  'network',
  'credentials',
  'private-data',
  'untrusted-content',
  'sends-out',
]);

export const findingSchema = z.looseObject({
  rule: z.string(),
  kind: z.enum(KINDS),
  severity: z.enum(SEVERITIES),
  pointer: z.string().describe('JSON Pointer into the catalog; "" for the whole server'),
  path: z.array(z.string()).optional().describe('The pointer by names, for people'),
  inKey: z.boolean().optional().describe("The text is the member's key, not its value"),
  location: locationSchema.optional(),
  evidence: z.string(),
  span: z.tuple([z.int(), z.int()]).optional().describe('Where the evidence is in the text, in UTF-16 units'),
  decoded: z.string().optional().describe('What hidden or encoded evidence says'),
  diff: z
    .array(z.looseObject({ change: z.enum(['same', 'added', 'removed']), text: z.string() }))
    .optional()
    .describe('Word diff against the pinned text'),
  related: z
    .array(z.looseObject({ server: z.string(), tool: z.string().optional(), role: z.string() }))
    .optional()
    .describe('Other servers and tools that take part'),
  provable: z.string().optional().describe('The class of fault that the probe can prove, or rule out, at this place'),
  origin: z.enum(['rule', 'probe', 'llm']),
  waived: z.looseObject({ reason: z.string(), expires: z.string().optional() }).optional(),
  message: z.string(),
  fix: z.string(),
  owasp: z.array(z.string()),
  fingerprint: z.string(),
});

const launchSchema = z.looseObject({
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  package: z.string().optional().describe('Its name and the exact version that was installed'),
  integrity: z.string().optional().describe("The hash of that package's archive"),
  variables: z.array(z.string()).optional().describe('Names only'),
  values: z.record(z.string(), z.string()).optional().describe('Of the variables that change what runs'),
  headers: z.array(z.string()).optional().describe('Names only'),
});

const protectionSchema = z.object({
  name: z.string().optional(),
  pins: z.enum(['first-use', 'lock', 'none']),
  allowTools: z.array(z.string()),
  denyTools: z.array(z.string()),
  noSandbox: z.string().optional(),
  noNetworkGuard: z.string().optional(),
  read: z.array(z.string()),
  write: z.array(z.string()),
  opens: z.array(z.string()),
});

const serverSchema = z.looseObject({
  id: z
    .string()
    .optional()
    .describe('A hash of the command and folder, URL, path or package; release 0.1.0 wrote none'),
  subject: z.enum(['server', 'skill']).optional().describe('Release 0.1.0 wrote none, and knew only servers'),
  name: z.string().describe('Its name in the config, else a short form of the target; keys pins and waivers'),
  source: z.string().describe('The path, URL or command, secrets masked'),
  transport: z.enum(['stdio', 'http', 'sse', 'file']),
  status: z.enum(['audited', 'incomplete', 'failed', 'not-connected']),
  problem: z.string().optional().describe('Why, when the status is not audited'),
  notes: z.array(z.string()).optional().describe('What the reader should know, although it is no fault'),
  skipped: z.boolean().optional().describe('It was left unconnected on request, which is no fault'),
  client: z.string().optional().describe('The MCP client whose config names it'),
  location: locationSchema.optional().describe('Its entry in that config'),
  disabled: z.boolean().optional().describe('That config switches it off'),
  launch: launchSchema.optional().describe('How it starts or is reached, secrets masked; the lock pins it'),
  protection: protectionSchema.optional().describe('What the `atalaya run` in its config enforces'),
  confinement: confinementSchema.optional().describe("What stood between it and the user's files while it was read"),
  package: packageSchema.optional().describe('What a package did while it was installed and started'),
  protocolVersion: z.string().optional(),
  score: z.number().min(0).max(10).nullable(),
  catalog: z.record(z.string(), z.unknown()).describe('As listed, unknown fields kept, secrets masked'),
  capabilities: z.record(z.string(), z.array(capabilitySchema)).optional().describe("By each tool's pointer"),
  findings: z.array(findingSchema),
  probes: z.array(probeResultSchema),
  probeRun: probeRunSchema.optional(),
  review: reviewSchema.optional(),
});

const fileSchema = z.looseObject({
  path: z.string(),
  client: z.string().optional(),
  status: z.enum(['read', 'missing', 'failed']),
  problem: z.string().optional(),
});

const shardSchema = z.looseObject({
  index: z.int().nonnegative(),
  count: z.int().positive().max(10_000),
  plan: z.string().describe('A hash of all that the whole audit covers'),
  positions: z.array(z.int()).describe("Each server's place in the whole audit"),
  config: z
    .object({ path: z.string(), trusted: z.boolean(), waivers: z.array(waiverSchema) })
    .optional()
    .describe('For the findings that only the merge makes'),
});

export const reportSchema = z
  .looseObject({
    version: z.literal(1),
    createdAt: z.iso.datetime().optional().describe('When the audit ran; release 0.1.0 wrote it only in the history'),
    findings: z.array(findingSchema).describe('About a whole setup or a file, not one server'),
    servers: z.array(serverSchema),
    files: z.array(fileSchema).optional().describe('Client configs and other files, not catalogs, that were tried'),
    applied: z
      .looseObject({ lock: z.string().optional(), config: z.string().optional(), userPins: z.string().optional() })
      .optional()
      .describe("The lock file, the config file and the folder of the user's own pins that an audit applied"),
    shard: shardSchema.optional().describe('This is one part of a split audit, for `atalaya merge`'),
    notices: z
      .array(z.string())
      .optional()
      .describe('Waivers, consent and earlier findings that were not applied, and why'),
  })
  .meta({ title: 'Atalaya report' });

export type Report = z.infer<typeof reportSchema>;
export type ServerReport = z.infer<typeof serverSchema>;
export type Launch = z.infer<typeof launchSchema>;
export type Shard = z.infer<typeof shardSchema>;
export type FileReport = z.infer<typeof fileSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Location = z.infer<typeof locationSchema>;
export type Capability = z.infer<typeof capabilitySchema>;
