import type { ReactNode } from 'react';
import type { Finding } from '../../../src/model/report.js';
import { scoreOf } from '../../../src/model/score.js';
import { atLeast } from '../../../src/model/severity.js';
import { standing } from '../../../src/model/summary.js';
import { bandOf, counted, isInDoubt, toneOf } from '../lib/format.js';
import { auditPath, Link } from '../lib/router.js';
import { Name, plain } from '../parts/Text.js';
import { findingPath, type View } from './entries.js';
import { hasWholeChain, setupsOf } from './items.js';

/** What was seen to happen outranks what was read. The worst comes first. */
const PROVEN = {
  'reads-credentials': 'This package went looking for your credentials.',
  'command-injection': 'A tool can be made to run commands.',
  'path-traversal': 'A tool can be led out of its folder.',
  ssrf: 'A tool can be turned on its own network.',
};

/** The result in one sentence. It never calls clean what was not read. */
export function verdictOf(view: View): string {
  const { report, entries } = view;
  const { kind, score, hasGaps, inconclusive, llmScore } = view.summary;
  const findings = standing(entries.map(({ finding }) => finding));
  const proven = Object.entries(PROVEN).find(([id]) => findings.some(({ rule }) => rule === id));
  const has = (test: (finding: Finding) => boolean): boolean => findings.some(test);
  if (proven) return proven[1];
  if (has(({ kind, severity, origin }) => kind === 'attack' && origin !== 'llm' && atLeast(severity, 'high'))) {
    return report.servers.length > 1
      ? 'This setup holds text that turns the model against its user.'
      : `This ${report.servers[0]?.subject ?? 'server'} tries to turn the model against its user.`;
  }
  if (has(({ kind }) => kind === 'attack')) return 'Some wording needs a person to read it.';
  if (has(({ rule }) => rule === 'catalog-changed')) return 'Something has changed since it was pinned.';
  if (inconclusive) return `Inconclusive: ${plain(inconclusive, 160)}.`;
  if (score === null && report.servers.some(({ probeRun }) => probeRun))
    return 'Inconclusive: the probe could not pass it.';
  if (llmScore !== undefined) return `The rules found little, but the LLM rates it ${llmScore} of 10.`;
  if (score === null) return hasGaps ? 'No server could be read.' : 'The files look fine. No server was read.';
  if (has(({ kind, severity }) => kind === 'weakness' && atLeast(severity, 'medium'))) return 'There are flaws to fix.';
  if (has(({ rule }) => rule === 'toxic-flow')) return 'Together, these tools could leak private data.';
  if (hasGaps) return 'Not everything could be checked.';
  if (report.servers.some((server) => server.score === null)) return 'Nothing serious in what was read.';
  if (kind === 'probe') return 'Every hostile input that was tried was refused.';
  if (setupsOf(view).some(hasWholeChain)) return 'No attack found, but the three parts of a leak are here.';
  if (has(({ severity }) => atLeast(severity, 'medium'))) return 'No attack found, but the tools are powerful.';
  return score > 0 ? 'No attack found, only small things.' : 'No risk found.';
}

function Reasons({ score, view }: { score: number; view: View }): ReactNode {
  const band = bandOf(score);
  const counting = view.entries.filter(({ finding }) => !finding.waived && finding.severity !== 'info');
  const worstServer = view.report.servers.find((server) => server.score === score);
  const own = counting.filter(({ server }) => !worstServer || server === worstServer);
  const inBand = own.filter(({ finding }) => finding.severity === band);
  const lead = inBand.find(({ finding }) => finding.origin === 'probe') ?? inBand[0];
  if (!lead) return <p>No finding counts towards it.</p>;
  const floor = Math.min(score, scoreOf([lead.finding]));
  const others = own.filter((entry) => entry.serverKey === lead.serverKey).length - 1;
  return (
    <p>
      {view.report.servers.length > 1 && (
        <>
          The worst is{' '}
          <b>
            <Name text={view.labels[Number(lead.serverKey)] ?? 'the setup as a whole'} length={40} />
          </b>
          .{' '}
        </>
      )}
      <Link to={findingPath(view.id, lead)}>A {band} finding</Link> sets it at {floor.toFixed(1)}
      {others > 0 &&
        score > floor &&
        `, and ${counted(others, 'other adds', 'others add')} ${(score - floor).toFixed(1)}`}
      .
    </p>
  );
}

const SCALE = ['low', 'medium', 'high', 'critical'] as const;

export function ScoreCard({ view }: { view: View }): ReactNode {
  const { score, llmScore } = view.summary;
  return (
    <section className="score-card" aria-label="Risk score">
      <div className="score-figure" data-tone={toneOf(score, isInDoubt(view.summary))}>
        <b>{score?.toFixed(1) ?? '–'}</b>
        <span>{score === null ? 'no score' : 'risk, out of 10'}</span>
      </div>
      <div className="scale" aria-hidden="true">
        {SCALE.map((band) => (
          <span key={band} data-tone={band} data-lit={score !== null && bandOf(score) === band}>
            {band}
          </span>
        ))}
        {score !== null && <i style={{ left: `${score * 10}%` }} />}
      </div>
      {score === null ? <p>What was not read is never scored as clean.</p> : <Reasons score={score} view={view} />}
      {llmScore !== undefined && (
        <Link className="tag llm" to={`${auditPath(view.id)}/review`}>
          The LLM rates it {llmScore} of 10: read why
        </Link>
      )}
    </section>
  );
}
