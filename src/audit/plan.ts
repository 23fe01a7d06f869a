import { statSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.js';
import { parseJson } from '../base/json.js';
import { isObject } from '../base/object.js';
import { decodeText, fileProblem, isMissing, readText } from '../base/read-text.js';
import { clientOfPath } from '../inputs/clients/discover.js';
import { NOT_A_CATALOG, type SavedCatalog, savedCatalogs } from '../inputs/saved.js';
import { candidateFiles } from '../inputs/walk.js';
import type { FileReport, Finding } from '../model/report.js';
import type { ConfigTarget } from '../model/target.js';
import type { AuditOptions, CatalogTarget, PathTarget, Target } from './options.js';
import { entrySubject, liveSubject, type Subject, savedSubject, unreadableSubject } from './subject.js';

export interface Plan {
  subjects: Subject[];
  files: FileReport[];
  /** About a whole file. */
  findings: Finding[];
  notices: string[];
}

/** A file that was `found` in a folder may be about something else; one that was `named` must be ours. */
type Reached = 'named' | 'found';

const CONFIG_KEYS = ['mcpServers', 'servers', 'mcp', 'context_servers'];

function nameOfFile(file: string): string {
  return path.basename(file).replace(/\.jsonc?$/i, '') || file;
}

function addFailure(plan: Plan, file: string, client: string | undefined, error: unknown): void {
  if (client) plan.files.push({ path: file, client, status: 'failed', problem: fileProblem(error) });
  else plan.subjects.push(unreadableSubject(nameOfFile(file), file, error));
}

function addSaved(plan: Plan, name: string, file: string, saved: SavedCatalog, text?: string): void {
  const subject = savedSubject(name, file, saved, text);
  plan.subjects.push(subject);
  // The rules cannot find again what a probe or a model found, and its absence must not pass for a fix.
  const findings: unknown[] = Array.isArray(saved.earlier?.findings) ? saved.earlier.findings : [];
  if (findings.some((finding) => isObject(finding) && finding.origin !== 'rule')) {
    const lost = "only its catalog was judged again, so the report's probe and LLM findings are left out";
    plan.notices.push(`${subject.identity.name}: ${lost}`);
  }
}

async function addConfig(
  plan: Plan,
  file: string,
  text: string,
  options: AuditOptions,
  client?: string,
): Promise<boolean> {
  const { parseConfig } = await import('../inputs/clients/parse.js');
  const config = parseConfig(file, text, { client, env: process.env, overrides: options.env });
  if (!config) return false;
  const { byServer, findings, problems } = (await import('../rules/config/index.js')).judgeConfig(config);
  if (problems.length > 0) addFailure(plan, file, config.client, problems.join('; '));
  else plan.files.push({ path: file, client: config.client, status: 'read' });
  plan.findings.push(...findings);
  plan.subjects.push(...config.servers.map((entry, index) => entrySubject(entry, byServer[index] ?? [], options)));
  return true;
}

async function addInstances(plan: Plan, file: string, document: unknown): Promise<boolean> {
  const findings = (await import('../rules/probe/imds.js')).imdsFindings(document, file);
  if (!findings) return false;
  plan.files.push({ path: file, status: 'read' });
  plan.findings.push(...findings);
  return true;
}

/** A file that is both a config and a catalog is read as both: neither shape may serve to hide the other. */
async function addText(plan: Plan, file: string, text: string, reached: Reached, options: AuditOptions): Promise<void> {
  const isConfigPath = clientOfPath(path.resolve(file)) !== undefined || /\.(?:toml|ya?ml)$/i.test(file);
  let isConfig = isConfigPath && (await addConfig(plan, file, text, options));
  const document = await parseJson(text).catch((error) => (isConfig ? undefined : Promise.reject(error)));
  const catalogs = savedCatalogs(document, isConfig || reached === 'found');
  const isReport = catalogs[0]?.earlier !== undefined;
  const hasServers = isObject(document) && !isReport && CONFIG_KEYS.some((key) => key in document);
  if (!isConfig && (hasServers || catalogs.length === 0)) isConfig = await addConfig(plan, file, text, options);
  for (const saved of catalogs) addSaved(plan, nameOfFile(file), file, saved, text);
  if (isConfig || catalogs.length > 0 || (await addInstances(plan, file, document))) return;
  if (reached === 'named') throw new Error(`${NOT_A_CATALOG} and not a client config`);
}

async function addFile(plan: Plan, target: PathTarget, reached: Reached, options: AuditOptions): Promise<void> {
  const { path: file, bytes } = target;
  try {
    const text = bytes ? decodeText(bytes) : await readText(file, { allowPipe: reached === 'named' });
    await addText(plan, file, text, reached, options);
  } catch (error) {
    addFailure(plan, file, clientOfPath(path.resolve(file)), error);
  }
}

function isFolder(file: string): boolean {
  try {
    return statSync(file).isDirectory();
  } catch {
    // Reading it as a file will name the cause.
    return false;
  }
}

async function addPath(plan: Plan, target: PathTarget, options: AuditOptions): Promise<void> {
  if (target.bytes || !isFolder(target.path)) return addFile(plan, target, 'named', options);
  const before = plan.subjects.length + plan.files.length;
  for (const file of candidateFiles(target.path, (folder, error) => addFailure(plan, folder, undefined, error))) {
    await addFile(plan, { path: file }, 'found', options);
  }
  if (plan.subjects.length + plan.files.length === before) {
    addFailure(plan, target.path, undefined, 'the folder holds no saved catalog and no client config');
  }
}

async function addDiscovered(plan: Plan, { config, client }: ConfigTarget, options: AuditOptions): Promise<void> {
  try {
    const isConfig = await addConfig(plan, config, await readText(config), options, client);
    if (!isConfig) plan.files.push({ path: config, client, status: 'read' });
  } catch (error) {
    if (isMissing(error)) plan.files.push({ path: config, client, status: 'missing' });
    else addFailure(plan, config, client, error);
  }
}

function addCatalog(plan: Plan, { catalog, name }: CatalogTarget): void {
  try {
    // A copy as JSON is what a model would be sent, and it leaves the caller's object alone.
    const catalogs = savedCatalogs(JSON.parse(JSON.stringify(catalog ?? null)), false);
    if (catalogs.length === 0) throw new Error(NOT_A_CATALOG);
    for (const saved of catalogs) addSaved(plan, name, name, saved);
  } catch (error) {
    plan.subjects.push(unreadableSubject(name, name, error));
  }
}

/** Reads the files among the targets. It starts and contacts nothing. */
export async function planAudit(targets: readonly Target[], options: AuditOptions): Promise<Plan> {
  const plan: Plan = { subjects: [], files: [], findings: [], notices: [] };
  for (const target of targets) {
    options.signal?.throwIfAborted();
    if (!isObject(target as unknown)) throw new UsageError('a target must be an object, such as { path } or { url }');
    if ('url' in target || 'command' in target) plan.subjects.push(liveSubject(target));
    else if ('path' in target) await addPath(plan, target, options);
    else if ('config' in target) await addDiscovered(plan, target, options);
    else if ('catalog' in target) addCatalog(plan, { ...target, name: target.name ?? 'catalog' });
    else throw new UsageError('a target needs one of url, command, path or catalog');
  }
  return plan;
}
