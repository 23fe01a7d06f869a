import { z } from 'zod';
import { UsageError } from '../base/errors.js';
import { fileProblem } from '../base/read-text.js';
import { readStored } from '../base/stored.js';
import { waiverSchema } from '../model/waiver.js';
import { isPackagePattern, isUrlPattern, type PolicyEntry } from '../rules/policy/match.js';
import { maskStoredName } from '../secrets/describe-target.js';

const name = z.string().trim().min(1);

const consentSchema = z.strictObject({
  source: name.describe('The exact command or URL, as the report gives it'),
  cwd: name.default('.').describe("The folder that it may start in, from the current folder or from this file's"),
  variables: z.array(name).default([]).describe('The variables that it may be given'),
  values: z.record(z.string(), z.string()).default({}).describe('The value of each variable that changes what runs'),
  files: z.array(name).default([]).describe('The files that may be read for it'),
  headers: z.array(name).default([]).describe('The headers that it may be sent'),
});

function policyEntry(reason: z.ZodType<string | undefined>): z.ZodType<PolicyEntry> {
  return z
    .strictObject({
      name: name.optional().describe("The server's name in the report"),
      package: name.refine(isPackagePattern, 'expected a package such as npm:@acme/* or pypi:notes==1.2').optional(),
      url: name
        .refine(isUrlPattern, 'expected a host or URL with no query, such as https://*.acme.example/mcp')
        .optional(),
      reason,
    })
    .refine((entry) => entry.name ?? entry.package ?? entry.url, 'it needs a "package", a "url" or a "name"')
    .refine((entry) => !(entry.package && entry.url), 'give a "package" and a "url" an entry each');
}

const policySchema = z.strictObject({
  allow: z.array(policyEntry(name.optional())).optional().describe('When it is given, no other server is approved'),
  deny: z.array(policyEntry(z.string('a denial needs a reason').trim().min(1, 'a denial needs a reason'))).optional(),
});

export const configSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(1).optional(),
    waivers: z.array(waiverSchema).default([]),
    policy: policySchema.optional(),
    consent: z
      .array(consentSchema)
      .default([])
      .describe('Servers that may be started or contacted; only with --config'),
  })
  .meta({ title: 'Atalaya config' });

export type Consent = z.infer<typeof consentSchema>;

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
