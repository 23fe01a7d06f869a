// Import this module with `import type` unless you parse a report: loading zod slows every start.
import { z } from 'zod';

/** A package to install, start and watch. */
export interface PackageTarget {
  /** `npm:` or `pypi:`, then what npm or pip takes. */
  package: string;
  args?: string[];
  env?: Record<string, string>;
  name?: string;
  /** What a server.json says of it. That file may be hostile, so none of this grants a path or reaches the installer. */
  declared?: {
    args: string[];
    env: Record<string, string>;
    missingArgs: string[];
    missingVariables: string[];
  };
}

const phase = z.enum(['install', 'start']);

export const packageSchema = z.looseObject({
  ecosystem: z.enum(['npm', 'pypi']),
  name: z.string(),
  version: z.string(),
  integrity: z.string().optional().describe("The hash of the package's archive"),
  installScripts: z
    .array(z.looseObject({ package: z.string(), event: z.string(), command: z.string() }))
    .describe('Its own, and those of its dependencies'),
  hosts: z.array(z.looseObject({ host: z.string(), phase })).describe('Those that it tried; it reached none'),
  opened: z
    .array(
      z.looseObject({ path: z.string(), phase, expected: z.boolean().optional().describe("Its own vendor's file") }),
    )
    .describe('The decoy credentials that it read or changed'),
  writes: z.array(z.looseObject({ path: z.string(), phase })).describe('Files that would take effect after it ends'),
});

export type PackageReport = z.infer<typeof packageSchema>;
export type Phase = z.infer<typeof phase>;
export type Ecosystem = PackageReport['ecosystem'];
