import { setImmediate } from 'node:timers/promises';
import { isObject } from '../base/object.js';
import { fileProblem } from '../base/read-text.js';
import type { Report } from '../model/report.js';
import { scoreOf } from '../model/score.js';
import { byImportance } from '../model/severity.js';
import { describeTarget } from '../secrets/describe-target.js';
import { checkOptions } from './check-options.js';
import type { Config } from './config-file.js';
import { type Input, readInputs } from './inputs.js';
import type { AuditOptions, Progress, Target } from './options.js';
import { startReading } from './read-servers.js';
import type { Judged } from './server-report.js';

function nameOf(input: Input): string {
  if (input.from === 'live') return describeTarget(input.target).name;
  return input.from === 'config' ? input.entry.name : input.name;
}

async function judgeEachClient(report: Report, judged: Judged[]): Promise<void> {
  for (const client of new Set(judged.flatMap(({ server, listing }) => (listing && server.client) || []))) {
    const { judgeSetup } = await import('../rules/setup/index.js');
    const members = judged.flatMap(({ server, listing, mask }) =>
      listing && server.client === client ? [{ server, name: server.name, listing, mask }] : [],
    );
    const { byServer, setup } = judgeSetup(client, members);
    members.forEach(({ server }, index) => {
      server.findings = server.findings.concat(byServer[index] ?? []);
    });
    for (const finding of setup) report.findings.push({ location: members[0]?.server.location, ...finding });
  }
}

async function comparePins(report: Report, file: string): Promise<void> {
  const [{ readLock }, { compareWithLock }] = await Promise.all([
    import('../pins/file.js'),
    import('../rules/pins/judge-pins.js'),
  ]);
  try {
    const lock = await readLock(file);
    for (const server of report.servers) {
      if (server.score !== null) server.findings = server.findings.concat(compareWithLock(lock, server));
    }
  } catch (error) {
    report.files = [...(report.files ?? []), { path: file, status: 'failed', problem: fileProblem(error) }];
  }
}

async function waive(report: Report, config: Config): Promise<string[]> {
  const { applyWaivers } = await import('./waivers.js');
  const notices = applyWaivers(report, config, new Date().toISOString().slice(0, 10));
  if (!config.trusted && config.consent.length > 0) {
    notices.push(`${config.path}: its consent was not applied: only a file named with --config can give it`);
  }
  return notices;
}

/** The rules cannot find again what a probe or a model found, and its absence must not pass for a fix. */
function noticeOfLostFindings(input: Input): string[] {
  const earlier = input.from === 'saved' ? input.saved.earlier : undefined;
  const findings: unknown[] = Array.isArray(earlier?.findings) ? earlier.findings : [];
  if (!findings.some((finding) => isObject(finding) && finding.origin !== 'rule')) return [];
  return [`${nameOf(input)}: only its catalog was judged again, so the report's probe and LLM findings are left out`];
}

/**
 * Reads the targets and judges what they list. It calls no tool and reads no resource. A target that cannot be read
 * is named in the report; only wrong options and an aborted signal reject.
 */
export async function audit(targets: Target | readonly Target[], options: AuditOptions = {}): Promise<Report> {
  const { signal } = options;
  await checkOptions(options);
  const config = options.config && (await (await import('./config-file.js')).readConfigFile(options.config));
  const reviewer = options.llm && (await import('../review/index.js')).createReviewer(options.llm, options.proxyUrl);
  const { servers: inputs, files, findings } = await readInputs([targets].flat(), options);
  const names = inputs.map(nameOf);
  const tell = (index: number, phase: Progress['phase'], more?: Partial<Progress>): void =>
    options.onProgress?.({ index, total: inputs.length, name: names[index] ?? '', phase, ...more });

  const readings = await startReading(inputs, options, config, (index, phase, detail) =>
    tell(index, phase, detail ? { detail } : {}),
  );
  // The rules load while the servers start.
  await setImmediate();
  const rules = import('./server-report.js');
  const judging = inputs.map(async (input, index): Promise<Judged | undefined> => {
    const [reading, { judgeServer }] = await Promise.all([readings[index], rules]);
    // Judging is synchronous, so each server waits its turn: timers and Ctrl-C get theirs in between.
    await setImmediate();
    if (!reading || signal?.aborted) return undefined;
    const judged = judgeServer(input, reading);
    if (reviewer && judged.server.score !== null) {
      tell(index, 'reviewing');
      await reviewer.review(judged.server, signal);
    }
    tell(index, 'done', { status: judged.server.status });
    return judged;
  });
  // Nothing may be thrown while a server still runs.
  await Promise.allSettled([...readings, ...judging]);
  signal?.throwIfAborted();
  const judged = (await Promise.all(judging)).filter((one) => one !== undefined);

  const report: Report = {
    version: 1,
    createdAt: new Date().toISOString(),
    findings,
    servers: judged.map(({ server }) => server),
    ...(files.length > 0 && { files }),
    applied: { ...(options.lock && { lock: options.lock }), ...(config && { config: config.path }) },
  };
  await judgeEachClient(report, judged);
  if (options.lock) await comparePins(report, options.lock);
  const notices = [...inputs.flatMap(noticeOfLostFindings), ...(config ? await waive(report, config) : [])];
  if (notices.length > 0) report.notices = notices;
  const { locateFindings } = await rules;
  report.findings.sort(byImportance);
  report.servers.forEach((server, index) => {
    locateFindings(server, inputs[index] as Input);
    server.findings.sort(byImportance);
    if (server.score !== null) server.score = scoreOf(server.findings);
  });
  return report;
}
