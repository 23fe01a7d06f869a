import { statSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../base/errors.js';
import { parseJson } from '../base/json.js';
import { isObject } from '../base/object.js';
import { decodeText, fileProblem, isMissing, readText } from '../base/read-text.js';
import { clientOfPath } from '../inputs/clients/discover.js';
import type { ServerEntry } from '../inputs/clients/entry.js';
import { NOT_A_CATALOG, type SavedCatalog, savedCatalogs } from '../inputs/saved.js';
import { candidateFiles } from '../inputs/walk.js';
import type { FileReport, Finding } from '../model/report.js';
import type { ConfigTarget, LiveTarget } from '../model/target.js';
import type { AuditOptions, CatalogTarget, PathTarget, Target } from './options.js';

/** One server of the report, before it is read and judged. */
export type Input =
  | { from: 'live'; target: LiveTarget }
  | { from: 'config'; entry: ServerEntry; findings: Finding[] }
  | { from: 'saved'; name: string; source: string; saved: SavedCatalog; text?: string }
  | { from: 'unreadable'; name: string; source: string; problem: string };

export interface Inputs {
  servers: Input[];
  files: FileReport[];
  findings: Finding[];
}

/** A file that was `found` in a folder may be about something else; one that was `named` must be ours. */
type Reached = 'named' | 'found';

const CONFIG_KEYS = ['mcpServers', 'servers', 'mcp', 'context_servers'];

function nameOfFile(file: string): string {
  return path.basename(file).replace(/\.jsonc?$/i, '') || file;
}

function addFailure(inputs: Inputs, file: string, client: string | undefined, error: unknown): void {
  const problem = fileProblem(error);
  if (client) inputs.files.push({ path: file, client, status: 'failed', problem });
  else inputs.servers.push({ from: 'unreadable', name: nameOfFile(file), source: file, problem });
}

async function addConfig(
  inputs: Inputs,
  file: string,
  text: string,
  options: AuditOptions,
  client?: string,
): Promise<boolean> {
  const { readConfig } = await import('../inputs/clients/read.js');
  const config = readConfig(file, text, { ...(client && { client }), env: process.env, overrides: options.env ?? {} });
  if (!config) return false;
  inputs.files.push({ path: file, client: config.client, status: 'read' });
  inputs.findings.push(...config.fileFindings);
  config.servers.forEach((entry, index) => {
    inputs.servers.push({ from: 'config', entry, findings: config.findings[index] ?? [] });
  });
  return true;
}

async function addInstances(inputs: Inputs, file: string, document: unknown): Promise<boolean> {
  const findings = (await import('../rules/probe/imds.js')).imdsFindings(document, file);
  if (!findings) return false;
  inputs.files.push({ path: file, status: 'read' });
  inputs.findings.push(...findings);
  return true;
}

/** A file that is both a config and a catalog is read as both: neither shape may serve to hide the other. */
async function addText(
  inputs: Inputs,
  file: string,
  text: string,
  reached: Reached,
  options: AuditOptions,
): Promise<void> {
  const isConfigPath = clientOfPath(path.resolve(file)) !== undefined || /\.(?:toml|ya?ml)$/i.test(file);
  let isConfig = isConfigPath && (await addConfig(inputs, file, text, options));
  const document = await parseJson(text).catch((error) => (isConfig ? undefined : Promise.reject(error)));
  const catalogs = savedCatalogs(document, isConfig || reached === 'found');
  const isReport = catalogs[0]?.earlier !== undefined;
  const hasServers = isObject(document) && !isReport && CONFIG_KEYS.some((key) => key in document);
  if (!isConfig && (hasServers || catalogs.length === 0)) isConfig = await addConfig(inputs, file, text, options);
  for (const saved of catalogs) {
    inputs.servers.push({ from: 'saved', name: saved.earlier?.name ?? nameOfFile(file), source: file, saved, text });
  }
  if (isConfig || catalogs.length > 0 || (await addInstances(inputs, file, document))) return;
  if (reached === 'named') throw new Error(`${NOT_A_CATALOG} and not a client config`);
}

async function addFile(inputs: Inputs, target: PathTarget, reached: Reached, options: AuditOptions): Promise<void> {
  const { path: file, bytes } = target;
  try {
    const text = bytes ? decodeText(bytes) : await readText(file, { allowPipe: reached === 'named' });
    await addText(inputs, file, text, reached, options);
  } catch (error) {
    addFailure(inputs, file, clientOfPath(path.resolve(file)), error);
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

async function addPath(inputs: Inputs, target: PathTarget, options: AuditOptions): Promise<void> {
  if (target.bytes || !isFolder(target.path)) return addFile(inputs, target, 'named', options);
  const before = inputs.servers.length + inputs.files.length;
  for (const file of candidateFiles(target.path, (folder, error) => addFailure(inputs, folder, undefined, error))) {
    await addFile(inputs, { path: file }, 'found', options);
  }
  if (inputs.servers.length + inputs.files.length === before) {
    addFailure(inputs, target.path, undefined, 'the folder holds no saved catalog and no client config');
  }
}

async function addDiscovered(inputs: Inputs, { config, client }: ConfigTarget, options: AuditOptions): Promise<void> {
  try {
    const isConfig = await addConfig(inputs, config, await readText(config), options, client);
    if (!isConfig) inputs.files.push({ path: config, client, status: 'read' });
  } catch (error) {
    if (isMissing(error)) inputs.files.push({ path: config, client, status: 'missing' });
    else addFailure(inputs, config, client, error);
  }
}

function addCatalog(inputs: Inputs, { catalog, name }: CatalogTarget): void {
  try {
    // A copy as JSON is what a model would be sent, and it leaves the caller's object alone.
    const catalogs = savedCatalogs(JSON.parse(JSON.stringify(catalog ?? null)), false);
    if (catalogs.length === 0) throw new Error(NOT_A_CATALOG);
    for (const saved of catalogs)
      inputs.servers.push({ from: 'saved', name: saved.earlier?.name ?? name, source: name, saved });
  } catch (error) {
    inputs.servers.push({ from: 'unreadable', name, source: name, problem: fileProblem(error) });
  }
}

/** Reads the files among the targets. It starts and contacts nothing. */
export async function readInputs(targets: readonly Target[], options: AuditOptions): Promise<Inputs> {
  const inputs: Inputs = { servers: [], files: [], findings: [] };
  for (const target of targets) {
    options.signal?.throwIfAborted();
    if (!isObject(target as unknown)) throw new UsageError('a target must be an object, such as { path } or { url }');
    if ('url' in target || 'command' in target) inputs.servers.push({ from: 'live', target });
    else if ('path' in target) await addPath(inputs, target, options);
    else if ('config' in target) await addDiscovered(inputs, target, options);
    else if ('catalog' in target) addCatalog(inputs, { ...target, name: target.name ?? 'catalog' });
    else throw new UsageError('a target needs one of url, command, path or catalog');
  }
  return inputs;
}
