import path from 'node:path';
import { linesOf } from '../base/json-lines.js';
import { fileProblem } from '../base/read-text.js';
import type { ServerEntry } from '../inputs/clients/entry.js';
import type { loadTarget } from '../inputs/clients/load.js';
import type { SavedCatalog } from '../inputs/saved.js';
import { canonical } from '../model/canonical.js';
import type { Catalog } from '../model/catalog.js';
import { trimToLimits } from '../model/catalog-limits.js';
import type { Finding, Location, ServerReport } from '../model/report.js';
import { serverId } from '../model/server-id.js';
import type { LiveTarget } from '../model/target.js';
import { gatewayName } from '../pins/user-pins.js';
import type { Exposure } from '../rules/connection/input.js';
import { describeTarget } from '../secrets/describe-target.js';
import { consentRequest, reasonNotToAsk } from './consent.js';
import { insideRun, launchOfEntry, launchOfTarget } from './launch.js';
import type { LiveOptions } from './live.js';
import type { AuditOptions, ConsentRequest } from './options.js';

/** One entry of the report's `servers`, before it is read and judged. */
export interface Subject {
  identity: Pick<
    ServerReport,
    'id' | 'subject' | 'name' | 'source' | 'transport' | 'client' | 'location' | 'disabled' | 'launch'
  >;
  /** What it lists, when that is known without starting or contacting anything. */
  content: Reading | Visit;
  /** About its entry in a config, or kept from an earlier report. */
  findings?: Finding[];
  /** Values that must not appear in any output. */
  secrets?: string[];
  /** What the policy judges: the server itself, without any `run` around it. */
  target?: LiveTarget;
  /** The names under which `run` may have pinned it. */
  gatewayNames?(): string[];
  /** The places in its file of these pointers into its catalog. */
  locate?(pointers: string[]): Location[];
}

/** What came of trying to read one subject. */
export interface Reading extends Pick<ServerReport, 'status' | 'problem' | 'notes' | 'skipped' | 'protocolVersion'> {
  /** When it turned out to differ from what the target suggested. */
  transport?: ServerReport['transport'];
  /** Raw. Absent when nothing was read. */
  catalog?: Catalog;
  /** Values that it was given and that must not appear in any output. */
  secrets?: string[];
  exposure?: Exposure;
}

/** A server that has to be started or contacted. */
export interface Visit {
  /** Subjects with the same key are one server, which is asked about and read once. */
  key: string;
  /** Absent when the user named it, which is consent enough. */
  request?(): Promise<ConsentRequest>;
  read(options: LiveOptions): Promise<Reading>;
}

function keyOf(target: LiveTarget | undefined, files: string[] = []): string {
  const defaults = target && 'command' in target ? { args: [], env: {} } : { headers: {} };
  return JSON.stringify([canonical({ ...defaults, ...target, name: undefined, transport: undefined }), files]);
}

function idOf(source: string, target: LiveTarget | undefined): string {
  return serverId(source, target && 'command' in target ? path.resolve(target.cwd ?? '') : '');
}

export function liveSubject(target: LiveTarget): Subject {
  const { name, source, secrets } = describeTarget(target);
  const transport = 'url' in target ? (target.transport ?? 'http') : 'stdio';
  const read: Visit['read'] = async (options) => (await import('./live.js')).readLive(target, options);
  return {
    identity: { id: idOf(source, target), subject: 'server', name, source, transport, launch: launchOfTarget(target) },
    content: { key: `named ${keyOf(target)}`, read },
    target: insideRun(target),
    secrets,
  };
}

export function entrySubject(entry: ServerEntry, findings: Finding[], options: AuditOptions): Subject {
  const { name, source, transport, client, location, disabled, secrets } = entry;
  // Loaded once, so that what starts is what the user was shown.
  let loading: ReturnType<typeof loadTarget> | undefined;
  const load = (): ReturnType<typeof loadTarget> =>
    (loading ??= import('../inputs/clients/load.js').then(({ loadTarget }) => loadTarget(entry)));
  async function request(): Promise<ConsentRequest> {
    const { target } = await load().catch(() => entry);
    return consentRequest(entry, target && 'env' in target ? target.env : {});
  }
  async function read(live: LiveOptions): Promise<Reading> {
    const [{ readLive }, { target, secrets }] = await Promise.all([import('./live.js'), load()]);
    return readLive({ ...target, name }, { ...live, secrets });
  }
  const launch = launchOfEntry(entry);
  const { command = '', args, url } = entry.launch;
  const configured = { ...(entry.target ?? (url ? { url } : { command, args })), name: undefined };
  const target = insideRun(configured);
  const id = idOf(source, entry.target);
  const visit = { key: keyOf(entry.target, entry.files), request, read };
  return {
    identity: {
      id,
      subject: 'server',
      name,
      source,
      transport,
      client,
      location,
      ...(disabled && { disabled }),
      ...(!entry.malformed && { launch }),
    },
    content: reasonNotToAsk(entry, options) ?? visit,
    findings,
    secrets,
    target,
    gatewayNames: () => [...(target === configured ? [name] : []), gatewayName(target)],
  };
}

function readSaved({ catalog, problems, earlier }: SavedCatalog): Reading {
  const facts = typeof earlier?.protocolVersion === 'string' ? { protocolVersion: earlier.protocolVersion } : {};
  const earlierProblem = `the earlier report says: ${String(earlier?.problem ?? earlier?.status)}`;
  const wasUnread = earlier?.status === 'failed' || earlier?.status === 'not-connected';
  // Whatever a file says of itself, the catalog that it holds is judged.
  if (wasUnread && Object.keys(catalog).length === 0 && problems.length === 0) {
    const status = earlier.status === 'failed' ? 'failed' : 'not-connected';
    return { status, problem: earlierProblem, ...(earlier.skipped === true && { skipped: true }) };
  }
  const wasWhole = !wasUnread && earlier?.status !== 'incomplete';
  const all = [...(wasWhole ? [] : [earlierProblem]), ...problems, ...trimToLimits(catalog)];
  return {
    ...facts,
    catalog,
    ...(all.length > 0 ? { status: 'incomplete', problem: all.join('; ') } : { status: 'audited' }),
  };
}

function fileSubject(name: string, file: string, content: Reading): Subject {
  const id = serverId(path.resolve(file), name);
  return { identity: { id, subject: 'server', name, source: file, transport: 'file' }, content };
}

export function savedSubject(name: string, file: string, saved: SavedCatalog, text?: string): Subject {
  const subject = fileSubject(saved.earlier?.name ?? name, file, readSaved(saved));
  if (text === undefined) return subject;
  return {
    ...subject,
    locate: (pointers) => linesOf(text, pointers.map(saved.toDocument)).map((line) => ({ file, line })),
  };
}

export function unreadableSubject(name: string, file: string, cause: unknown): Subject {
  return fileSubject(name, file, { status: 'failed', problem: fileProblem(cause) });
}
