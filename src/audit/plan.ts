import { UsageError } from '../base/errors.js';
import { isObject } from '../base/object.js';
import { fileProblem } from '../base/read-text.js';
import { savedCatalogs, whyNoCatalog } from '../inputs/saved.js';
import { candidateFiles, isFolder } from '../inputs/walk.js';
import type { FileReport, Finding } from '../model/report.js';
import type { ConfigTarget } from '../model/target.js';
import type { AuditOptions, CatalogTarget, PathTarget, Target } from './options.js';
import { addClientFile, addIncluded } from './plan-config.js';
import { addFailure, addFile } from './plan-file.js';
import { addSaved } from './plan-saved.js';
import type { Subject } from './subject.js';
import { savedSubject, unreadableSubject } from './subjects/saved.js';
import { liveSubject } from './subjects/server.js';

export interface Plan {
  options: AuditOptions & { isPinned?(name: string): boolean };
  subjects: Subject[];
  files: FileReport[];
  /** About a whole file. */
  findings: Finding[];
  notices: string[];
  /** Configs that a plugin's manifest names. */
  included: ConfigTarget[];
}

async function addPath(plan: Plan, target: PathTarget): Promise<void> {
  if (target.bytes || !isFolder(target.path)) return addFile(plan, target, true);
  const before = plan.subjects.length + plan.files.length;
  for (const { file, problem, isUnlikely } of candidateFiles(target.path)) {
    if (!problem) await addFile(plan, { path: file }, false);
    else if (isUnlikely) plan.notices.push(`${file}: ${fileProblem(problem)}`);
    else plan.files.push({ path: file, status: 'failed', problem: fileProblem(problem) });
  }
  if (plan.subjects.length + plan.files.length === before) {
    addFailure(plan, target.path, undefined, 'the folder holds no saved catalog, client config or skill');
  }
}

async function addCatalog(plan: Plan, { catalog, name }: CatalogTarget): Promise<void> {
  try {
    // A copy as JSON is what a model would be sent, and it leaves the caller's object alone.
    const document: unknown = JSON.parse(JSON.stringify(catalog ?? null));
    const catalogs = savedCatalogs(document);
    if (catalogs.length === 0) throw new Error(whyNoCatalog(document));
    for (const saved of catalogs) await addSaved(plan, savedSubject(name, name, saved), saved);
  } catch (error) {
    plan.subjects.push(unreadableSubject(name, name, error));
  }
}

/** Turns targets into subjects. It reads files, and starts and contacts nothing. */
export async function planAudit(targets: readonly Target[], options: Plan['options']): Promise<Plan> {
  const plan: Plan = { options, subjects: [], files: [], findings: [], notices: [], included: [] };
  for (const target of targets) {
    options.signal?.throwIfAborted();
    if (!isObject(target as unknown)) throw new UsageError('a target must be an object, such as { path } or { url }');
    if ('url' in target || 'command' in target) plan.subjects.push(liveSubject(target));
    else if ('package' in target)
      plan.subjects.push((await import('./subjects/package.js')).packageSubject(target, options));
    else if ('path' in target) await addPath(plan, target);
    else if ('config' in target) await addClientFile(plan, target, true);
    else if ('catalog' in target) await addCatalog(plan, { ...target, name: target.name ?? 'catalog' });
    else throw new UsageError('a target needs one of url, command, package, path or catalog');
  }
  await addIncluded(plan);
  return plan;
}
