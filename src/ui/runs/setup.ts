import { UsageError } from '../../base/errors.js';
import type { Report } from '../../model/report.js';
import type { LiveTarget } from '../../model/target.js';
import { describeTarget } from '../../secrets/describe-target.js';
import { isProbeOnly } from '../history/summarise.js';
import { type RunRequest, runRequestSchema, type Source } from './request.js';

/** A field that holds this must be typed again before it can run. */
const MASKED = '***';

const FIELDS = { command: 'command', url: 'URL', env: 'variables', headers: 'headers', args: 'arguments' };

/** A form that "Run again" filled in holds asterisks where the secrets were, and must not be run with them. */
export function refuseMasked(request: RunRequest): void {
  const fields: Record<string, unknown> = { ...request, ...request.source };
  const masked = Object.entries(FIELDS).filter(([field]) => String(fields[field]).includes(MASKED));
  if (masked.length === 0) return;
  const where = masked.map(([, label]) => `the ${label}`).join(' and ');
  throw new UsageError(`secrets are never stored, so type them again in place of the asterisks in ${where}`);
}

const namesOnly = (lines: string | undefined, tie: string): string =>
  (lines ?? '').replace(/^\s*#.*$/gm, '').replace(new RegExp(`${tie.trim()}.*`, 'g'), tie + MASKED);

function maskedSource(source: Source, target: LiveTarget | undefined): Source {
  const typed = source.from === 'url' ? source.url : source.from === 'command' ? source.command : '';
  const shown = (target ? describeTarget(target).source : '').replace(/\*+/g, (stars) =>
    stars.length < MASKED.length && !typed.includes(stars) ? MASKED : stars,
  );
  if (source.from === 'url') return { ...source, url: shown, headers: namesOnly(source.headers, ': ') };
  if (source.from === 'command' && target && 'command' in target) {
    const env = Object.keys(target.env ?? {}).map((name) => `${name}=${MASKED}`);
    return { ...source, command: shown, cwd: target.cwd, env: env.join('\n') };
  }
  const masked = 'env' in source ? { ...source, env: namesOnly(source.env, '=') } : source;
  return masked.from === 'files' ? { ...masked, files: [] } : masked;
}

/** The request without its secrets and uploads, which the history keeps for "Run again". */
export function setupToKeep(request: RunRequest, target: LiveTarget | undefined): RunRequest {
  return { ...request, source: maskedSource(request.source, target), ...(request.args && { args: MASKED }) };
}

/** How to repeat a report's run: as it was kept or, for a report from elsewhere, as far as the report tells. */
export function setupOf(report: Report): RunRequest {
  const { data: kept } = runRequestSchema.safeParse(report.startedWith);
  if (kept) return kept;
  const { servers } = report;
  const [first] = servers;
  const settings = {
    kind: isProbeOnly(report) ? 'probe' : 'audit',
    llm: servers.some(({ review }) => review),
  } as const;
  if (!first || first.transport === 'file') return { ...settings, source: { from: 'files', files: [] } };
  if (servers.length > 1 || first.client) return { ...settings, source: { from: 'machine' } };
  const { transport, source } = first;
  return {
    ...settings,
    source: transport === 'stdio' ? { from: 'command', command: source } : { from: 'url', url: source },
  };
}
