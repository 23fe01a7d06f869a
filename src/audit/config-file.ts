import { z } from 'zod';
import { UsageError } from '../base/errors.js';
import { fileProblem } from '../base/read-text.js';
import { readStored } from '../base/stored.js';
import { maskStoredName } from '../secrets/describe-target.js';

const name = z.string().trim().min(1);

const waiverSchema = z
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

const consentSchema = z.strictObject({
  source: name.describe('The exact command or URL, as the report gives it'),
  cwd: name.default('.').describe("The folder that it may start in, from the current folder or from this file's"),
  variables: z.array(name).default([]).describe('The variables that it may be given'),
  values: z.record(z.string(), z.string()).default({}).describe('The value of each variable that changes what runs'),
  files: z.array(name).default([]).describe('The files that may be read for it'),
  headers: z.array(name).default([]).describe('The headers that it may be sent'),
});

export const configSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).optional(),
    waivers: z.array(waiverSchema).default([]),
    consent: z
      .array(consentSchema)
      .default([])
      .describe('Servers that may be started or contacted; only with --config'),
  })
  .meta({ title: 'Atalaya config' });

export type Consent = z.infer<typeof consentSchema>;
export type Waiver = z.infer<typeof waiverSchema>;

export interface Config extends z.infer<typeof configSchema> {
  path: string;
  /** The user named this file. One that was merely found could have come with the audited files. */
  trusted: boolean;
}

export async function readConfigFile(place: { path: string; trusted: boolean }): Promise<Config> {
  try {
    const config = await readStored(place.path, configSchema);
    // Release 0.1.0 masked less, so a name that was copied from its reports may hold a secret.
    for (const waiver of config.waivers) waiver.server &&= maskStoredName(waiver.server);
    return { ...config, ...place };
  } catch (error) {
    throw new UsageError(`${place.path}: ${fileProblem(error)}`);
  }
}
