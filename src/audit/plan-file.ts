import path from 'node:path';
import { findDuplicateKey } from '../base/duplicate-key.js';
import { parseJson } from '../base/json.js';
import { isObject } from '../base/object.js';
import { decodeText, fileProblem, readText } from '../base/read-text.js';
import { clip } from '../base/reveal.js';
import { clientOfPath } from '../inputs/clients/discover.js';
import { isReport, type SavedCatalog, savedCatalogs, whyNoCatalog } from '../inputs/saved.js';
import type { FileReport } from '../model/report.js';
import type { Outcome } from '../rules/rule.js';
import type { PathTarget } from './options.js';
import type { Plan } from './plan.js';
import { savedSubject, unreadableSubject } from './subjects/saved.js';
import { entrySubject } from './subjects/server.js';
import type { Subject } from './subjects/subject.js';

/** A file that was `found` in a folder may be about something else; one that was `named` must be ours. */
type Reached = 'named' | 'found';

const JSON_FILE = /\.jsonc?$/i;
const CONFIG_KEYS = ['mcpServers', 'servers', 'mcp', 'context_servers'];
/** A text without any of these, or an escape that could spell one, is not worth a slow parser. */
const MAY_BE_CONFIG = /mcp|servers|extensions|\\[xu]/i;
const DECLARES_SERVERS = /^[\s[{"']*(?:mcp_?servers|context_servers)\b/im;
const MAY_BE_CATALOG = /"(?:tools|prompts|resources|resourceTemplates|instructions|mcpServers|inputSchema)"|\\u00[4-7]/;

function nameOfFile(file: string): string {
  return path.basename(file).replace(JSON_FILE, '') || file;
}

export function addFailure(plan: Plan, file: string, client: string | undefined, error: unknown): void {
  if (client) plan.files.push({ path: file, client, status: 'failed', problem: fileProblem(error) });
  else plan.subjects.push(unreadableSubject(nameOfFile(file), file, error));
}

function addFileOutcome(plan: Plan, file: Pick<FileReport, 'path' | 'client'>, { findings, problems }: Outcome): void {
  plan.files.push(
    problems.length > 0 ? { ...file, status: 'failed', problem: problems.join('; ') } : { ...file, status: 'read' },
  );
  plan.findings = plan.findings.concat(findings);
}

export async function addConfig(plan: Plan, file: string, text: string, client?: string): Promise<boolean> {
  const { parseConfig } = await import('../inputs/clients/parse.js');
  const config = parseConfig(file, text, { client, env: process.env, overrides: plan.options.env });
  if (!config) return false;
  const { byServer, ...outcome } = (await import('../rules/config/index.js')).judgeConfig(config);
  addFileOutcome(plan, { path: file, client: config.client }, outcome);
  plan.subjects.push(...config.servers.map((entry, index) => entrySubject(entry, byServer[index] ?? [], plan.options)));
  return true;
}

async function addInstances(plan: Plan, file: string, document: unknown): Promise<boolean> {
  const outcome = (await import('../rules/probe/imds.js')).judgeInstances(document, file);
  if (outcome) addFileOutcome(plan, { path: file }, outcome);
  return outcome !== undefined;
}

async function keptFrom(plan: Plan, name: string, earlier: unknown): Promise<Plan['findings']> {
  const { findings, isWhole } = (await import('./earlier-report.js')).keptFindings(earlier);
  if (!isWhole)
    plan.notices.push(`${name}: only the rules were run again, so the report's probe and LLM findings are left out`);
  return findings;
}

export async function addSaved(plan: Plan, subject: Subject, { earlier }: SavedCatalog): Promise<void> {
  plan.subjects.push(
    earlier ? { ...subject, findings: await keptFrom(plan, earlier.name, earlier.findings) } : subject,
  );
}

/** Other JSON can resemble a catalog. It is passed over only when naming it would not have found anything either. */
async function isWorthReporting(plan: Plan, { identity, content }: Subject, saved: SavedCatalog): Promise<boolean> {
  if (saved.resemblance === 'sure' || plan.options.isPinned?.(identity.name)) return true;
  if (saved.resemblance === 'likely' && 'problem' in content) return true;
  const { findings, problems } = (await import('../rules/judge-catalog.js')).judge(saved.catalog, identity.name);
  // A long list is not a long list of tools.
  return problems.length > 0 || findings.some(({ rule }) => rule !== 'excessive-tools');
}

/** A file that is both a config and a catalog is read as both: neither shape may serve to hide the other. */
async function addText(plan: Plan, file: string, text: string, reached: Reached): Promise<void> {
  const isConfigPath = clientOfPath(path.resolve(file)) !== undefined;
  const mayBeConfig = /\.(?:toml|ya?ml)$/i.test(file) && (reached === 'named' || MAY_BE_CONFIG.test(text));
  let isConfig = (isConfigPath || mayBeConfig) && (await addConfig(plan, file, text));
  const document = await parseJson(text).catch((error) => (isConfig ? undefined : Promise.reject(error)));
  const hasReport = isReport(document);
  if (hasReport && reached === 'found' && path.resolve(file) === path.resolve(plan.options.output ?? '')) return;
  const catalogs = savedCatalogs(document);
  const hasServers =
    isObject(document) && CONFIG_KEYS.some((key) => key in document && !(hasReport && key === 'servers'));
  if (!isConfig && (hasServers || (catalogs.length === 0 && !hasReport))) isConfig = await addConfig(plan, file, text);

  const duplicate = document === undefined ? undefined : findDuplicateKey(text, document);
  const ambiguity =
    duplicate &&
    `it has ${clip(duplicate.pointer, 200)} twice (line ${duplicate.line}), and parsers disagree on which value counts`;
  let isOurs = isConfig || hasReport;
  for (const saved of catalogs) {
    if (ambiguity) saved.problems.push(ambiguity);
    const subject = savedSubject(nameOfFile(file), file, saved, text);
    if ((isConfig || reached === 'found') && !(await isWorthReporting(plan, subject, saved))) continue;
    await addSaved(plan, subject, saved);
    isOurs = true;
  }
  if (hasReport) plan.findings = plan.findings.concat(await keptFrom(plan, file, document.findings));
  if (hasReport && catalogs.length === 0 && !isConfig) plan.files.push({ path: file, status: 'read' });
  if (isOurs || (await addInstances(plan, file, document))) return;
  if (ambiguity && MAY_BE_CATALOG.test(text)) addFailure(plan, file, undefined, ambiguity);
  else if (reached === 'named') throw new Error(whyNoCatalog(document));
}

export async function addFile(plan: Plan, { path: file, bytes }: PathTarget, reached: Reached): Promise<void> {
  let text = '';
  try {
    text = bytes ? decodeText(bytes) : await readText(file, { allowPipe: reached === 'named' });
    await addText(plan, file, text, reached);
  } catch (error) {
    const client = clientOfPath(path.resolve(file));
    // A folder is full of templates and scripts that only begin like data.
    const isMeantForUs = reached === 'named' || client || JSON_FILE.test(file) || DECLARES_SERVERS.test(text);
    if (isMeantForUs) addFailure(plan, file, client, error);
  }
}
