import path from 'node:path';
import { linesOf } from '../../base/json-lines.js';
import { fileProblem } from '../../base/read-text.js';
import type { SavedCatalog } from '../../inputs/saved.js';
import { trimToLimits } from '../../model/catalog-limits.js';
import { serverId } from '../../model/server-id.js';
import type { Reading, Subject } from '../subject.js';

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
