import { UsageError } from '../../base/errors.js';
import type { Report, ServerReport } from '../../model/report.js';
import type { LiveTarget } from '../../model/target.js';
import { describeTarget, maskCommand } from '../../secrets/describe-target.js';
import { isProbeOnly } from '../history/summarise.js';
import { type RunRequest, runRequestSchema, type Source } from './request.js';

/** A field that holds this must be typed again before it can run. */
const MASKED = '***';

const FIELDS = {
  command: 'command',
  url: 'URL',
  env: 'variables',
  headers: 'headers',
  args: 'arguments',
  words: 'arguments',
};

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
  if (source.from === 'package') {
    const [, ...words] = maskCommand(['', source.spec, ...(source.words ?? '').split(/\r?\n/)]);
    return { ...source, spec: words[0] ?? '', words: words.slice(1).join('\n'), env: namesOnly(source.env, '=') };
  }
  const masked = 'env' in source ? { ...source, env: namesOnly(source.env, '=') } : source;
  return masked.from === 'files' ? { ...masked, files: [] } : masked;
}

/** The request without its secrets and uploads, which the history keeps for "Run again". */
export function setupToKeep(request: RunRequest, target: LiveTarget | undefined): RunRequest {
  return { ...request, source: maskedSource(request.source, target), ...(request.args && { args: MASKED }) };
}

/** A live server as its report describes it. The values of its variables and headers are not there. */
function sourceOf({ transport, source, launch, client, name }: ServerReport): Source {
  const masked = (names: string[] = [], tie: string): string => names.map((one) => one + tie + MASKED).join('\n');
  const named = client && { name };
  return transport === 'stdio'
    ? { from: 'command', command: source, cwd: launch?.cwd ?? '', env: masked(launch?.variables, '='), ...named }
    : { from: 'url', url: source, headers: masked(launch?.headers, ': '), ...named };
}

/**
 * How to repeat a report's run: as it was kept or, for a report from elsewhere, as far as the report tells. With
 * `only`, how to reach that one of a config's servers.
 */
export function setupOf(report: Report, only?: ServerReport): RunRequest {
  if (only?.client) return { kind: 'probe', source: sourceOf(only) };
  const { data: kept } = runRequestSchema.safeParse(report.startedWith);
  if (kept) return kept;
  const { servers } = report;
  const [first] = servers;
  const llm = servers.some(({ review }) => review);
  const setup = (source: Source): RunRequest => ({ kind: isProbeOnly(report) ? 'probe' : 'audit', source, llm });
  if (first?.package) return setup({ from: 'package', spec: first.source.split(' ')[0] ?? '' });
  if (!first || first.transport === 'file') return setup({ from: 'files', files: [] });
  return setup(servers.length > 1 || first.client ? { from: 'machine' } : sourceOf(first));
}
