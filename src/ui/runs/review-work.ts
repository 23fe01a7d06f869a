import type { Report } from '../../model/report.js';
import { createReviewer } from '../../review/index.js';
import type { AuditSettings } from './audit-work.js';
import type { Run } from './run.js';

/** A copy of a kept report with the LLM's review added. No server is started: the model reads the kept catalogs. */
export async function reviewWork(run: Run, kept: Report, { llm = {}, proxyUrl }: AuditSettings): Promise<Report> {
  const reviewer = createReviewer(llm, proxyUrl);
  const report = structuredClone(kept);
  const reviews = report.servers.map(async (server, index) => {
    if (server.score === null) return;
    run.show(index, { name: server.name, phase: 'reviewing' });
    server.findings = server.findings.filter(({ origin }) => origin !== 'llm');
    await reviewer.review(server, run.reviewSignal);
    run.show(index, { name: server.name, phase: 'done', status: server.status });
  });
  await Promise.all(reviews);
  // It sorts just after its original, and is dated by when the catalogs were read.
  return { ...report, ...(kept.createdAt && { createdAt: new Date(Date.parse(kept.createdAt) + 1).toISOString() }) };
}
