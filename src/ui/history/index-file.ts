import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { VERSION } from '../../base/version.js';
import { writeWhole } from '../../base/write-file.js';
import { SEVERITIES } from '../../model/severity.js';
import type { AuditSummary } from '../protocol.js';

const score = z.number().nullable();

const indexSchema = z.object({
  // Another release may summarise differently, so it makes its own.
  release: z.literal(VERSION),
  entries: z.array(
    z.object({
      stamp: z.string(),
      isStrictJson: z.boolean(),
      summary: z.object({
        id: z.string(),
        createdAt: z.iso.datetime(),
        kind: z.enum(['audit', 'probe']),
        isUndated: z.boolean().optional(),
        inconclusive: z.string().optional(),
        llmScore: z.number().optional(),
        score,
        counts: z.record(z.enum(SEVERITIES), z.int()),
        hasGaps: z.boolean(),
        servers: z.array(
          z.object({
            name: z.string(),
            key: z.string(),
            sourceKey: z.string(),
            detail: z.string(),
            score,
            hasGaps: z.boolean(),
          }),
        ),
      }),
    }),
  ),
});

export interface IndexEntry {
  /** Tells whether the report's file has changed since. */
  stamp: string;
  /** False once an editor has added a BOM or a comment. */
  isStrictJson: boolean;
  summary: AuditSummary;
}

// The index only saves time: one that cannot be read or written is made again from the reports.

export async function readIndex(file: string): Promise<IndexEntry[]> {
  try {
    return indexSchema.parse(JSON.parse(await readFile(file, 'utf8'))).entries;
  } catch {
    return [];
  }
}

export async function writeIndex(file: string, entries: IndexEntry[]): Promise<void> {
  const text = JSON.stringify({ release: VERSION, entries });
  await writeWhole(file, text, { mode: 0o600, durable: false }).catch(() => {});
}
