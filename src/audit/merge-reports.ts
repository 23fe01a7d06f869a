import { z } from 'zod';
import { fileProblem } from '../base/read-text.js';
import { readStored } from '../base/stored.js';
import { type FileReport, type Report, reportSchema, type Shard } from '../model/report.js';
import { mergeSubjects } from './merge.js';

interface Part {
  file: string;
  report: Report;
}

/** The report as it was written: zod's copy would reorder its members. */
async function readReport(file: string): Promise<Report> {
  const document = await readStored(file, z.unknown());
  const [issue] = reportSchema.safeParse(document).error?.issues ?? [];
  if (issue)
    throw new Error(
      `it is not a report as --format json writes it (${issue.path.join('.') || 'its top level'} is wrong)`,
    );
  return document as Report;
}

const label = ({ index, count }: Pick<Shard, 'index' | 'count'>): string => `shard ${index}/${count}`;

/** Why a report is no new shard of the same audit as `first`. */
function misfit({ shard }: Report, first: Shard, taken: Map<number, Part>): string | undefined {
  if (!shard) return 'it is a whole report, not a shard';
  if (shard.count !== first.count) return `it is ${label(shard)}, and the others are of ${first.count}`;
  if (shard.plan !== first.plan) return `it is ${label(shard)} of an audit with other targets`;
  if (JSON.stringify(shard.config?.waivers) !== JSON.stringify(first.config?.waivers))
    return `it is ${label(shard)} of an audit with other waivers`;
  return taken.has(shard.index) ? `it repeats ${label(shard)}, which ${taken.get(shard.index)?.file} holds` : undefined;
}

function distinctShards(parts: Part[], first: Shard, fail: (path: string, problem: string) => void): Report[] {
  const taken = new Map<number, Part>();
  for (const part of parts) {
    const problem = misfit(part.report, first, taken);
    if (problem) fail(part.file, problem);
    else taken.set(part.report.shard?.index ?? 0, part);
  }
  return Array.from({ length: first.count }).flatMap((_, index) => {
    if (!taken.has(index)) fail(label({ index, count: first.count }), 'it is missing');
    return taken.get(index)?.report ?? [];
  });
}

/**
 * Joins the shards of one audit into the report that it gives unsplit. Whole reports are only put side by side.
 * `isWhole` is false when a file is unreadable or a shard is missing or repeated, which `files` then names.
 */
export async function mergeReports(files: readonly string[]): Promise<{ report: Report; isWhole: boolean }> {
  const failures: FileReport[] = [];
  const fail = (path: string, problem: string): void => void failures.push({ path, status: 'failed', problem });
  const parts: Part[] = [];
  for (const file of files) {
    await readReport(file).then(
      (report) => parts.push({ file, report }),
      (error) => fail(file, fileProblem(error)),
    );
  }
  const first = parts.find(({ report }) => report.shard)?.report.shard;
  const reports = first ? distinctShards(parts, first, fail) : parts.map(({ report }) => report);
  const placed = reports.flatMap(({ servers, shard }) =>
    servers.map((server, at) => ({ server, position: shard?.positions[at] ?? 0 })),
  );
  const joined: Report = {
    version: 1,
    createdAt: reports.flatMap(({ createdAt }) => createdAt ?? []).sort()[0],
    findings: reports.flatMap(({ findings }) => findings),
    servers: placed.sort((a, b) => a.position - b.position).map(({ server }) => server),
    files: [...reports.flatMap((report) => report.files ?? []), ...failures],
    ...(first && { applied: reports[0]?.applied }),
    notices: reports.flatMap(({ notices = [] }) => notices),
  };
  return { report: first ? await mergeSubjects(joined, first.config) : joined, isWhole: failures.length === 0 };
}
