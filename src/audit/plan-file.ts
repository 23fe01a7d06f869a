import path from 'node:path';
import { findDuplicateKey } from '../base/duplicate-key.js';
import { parseJson } from '../base/json.js';
import { isObject } from '../base/object.js';
import { decodeText, fileProblem, readText } from '../base/read-text.js';
import { clip } from '../base/reveal.js';
import { isBundle, manifestOfBundle } from '../inputs/clients/bundle.js';
import { clientOfPath, isPluginManifest } from '../inputs/clients/discover.js';
import { targetsInServerJson } from '../inputs/packages/server-json.js';
import { isReport, savedCatalogs, whyNoCatalog } from '../inputs/saved.js';
import { isSkillFile, readSkill } from '../inputs/skills/read.js';
import { isLikely } from '../inputs/walk.js';
import { untouched } from './consent.js';
import type { PathTarget } from './options.js';
import type { Plan } from './plan.js';
import { addConfig, addFileOutcome } from './plan-config.js';
import { addSaved, isWorthReporting, keptFrom } from './plan-saved.js';
import { savedSubject, unreadableSubject } from './subjects/saved.js';
import { skillSubject } from './subjects/skill.js';

interface Source {
  file: string;
  text: string;
  /** A file that was found in a folder may be about something else; one that was named must be ours. */
  isNamed: boolean;
}

const JSON_FILE = /\.jsonc?$/i;
/** A text without any of these, or an escape that could spell one, is not worth a slow parser. */
const MAY_BE_CONFIG = /mcp|server|extensions|\\[xu]/i;
const DECLARES_SERVERS = /^[\s[{"']*(?:mcp[_-]?servers|context_servers)\b/im;
const MAY_BE_CATALOG = /"(?:tools|prompts|resources|resourceTemplates|instructions|mcpServers|inputSchema)"|\\u00[4-7]/;
const CATALOG_MEMBER = /^(?:tools|prompts|resources|resourceTemplates|serverInfo|result)$/;
const REPORT_MEMBER = /^(?:findings|servers|files|applied|notices|shard)$/;

function nameOfFile(file: string): string {
  return path.basename(file).replace(JSON_FILE, '') || file;
}

export function addFailure(plan: Plan, file: string, client: string | undefined, error: unknown): void {
  if (client) plan.files.push({ path: file, client, status: 'failed', problem: fileProblem(error) });
  else plan.subjects.push(unreadableSubject(nameOfFile(file), file, error));
}

async function addInstances(plan: Plan, file: string, document: unknown): Promise<boolean> {
  const outcome = (await import('../rules/probe/imds.js')).judgeInstances(document, file);
  if (outcome) addFileOutcome(plan, { path: file }, outcome);
  return outcome !== undefined;
}

/** No client loads a registry's server.json, so one that was merely found is no gap when it cannot be followed. */
async function addOffered(plan: Plan, { file, isNamed }: Source, document: unknown): Promise<boolean> {
  const { options } = plan;
  let targets: ReturnType<typeof targetsInServerJson>;
  try {
    targets = targetsInServerJson(document);
  } catch (error) {
    if (isNamed) throw error;
    plan.notices.push(`${file}: ${fileProblem(error)}`);
  }
  if (!targets) return false;
  const { packageSubject, remoteSubject } = await import('./subjects/package.js');
  const given = isNamed ? { args: options.args, env: options.env } : {};
  for (const target of targets) {
    const subject =
      'url' in target ? remoteSubject(target, options, file) : packageSubject({ ...target, ...given }, options, file);
    const canAsk = isNamed || options.consent || options.connect === false;
    plan.subjects.push(
      canAsk ? subject : { ...subject, content: untouched(`name ${file}, or pass --yes, to have it read`) },
    );
  }
  return true;
}

/** Spares a plain catalog or report the config's slower parser. */
function mayHoldServers(document: unknown): boolean {
  const known = isReport(document) ? REPORT_MEMBER : CATALOG_MEMBER;
  const members = isObject(document) ? Object.entries(document) : [];
  return members.some(([key, value]) => /mcp/i.test(key) || (typeof value === 'object' && !known.test(key)));
}

function ambiguityOf(text: string, document: unknown): string | undefined {
  const duplicate = findDuplicateKey(text, document);
  const place = duplicate && `${clip(duplicate.pointer, 200)} twice (line ${duplicate.line})`;
  return place && `it has ${place}, and parsers disagree on which value counts`;
}

/** False when the document holds no catalog to report on. */
async function addCatalogs(plan: Plan, { file, text, isNamed }: Source, document: unknown): Promise<boolean> {
  const before = plan.subjects.length;
  const catalogs = savedCatalogs(document);
  const ambiguity = catalogs.length > 0 && ambiguityOf(text, document);
  for (const saved of catalogs) {
    if (ambiguity) saved.problems.push(ambiguity);
    const subject = savedSubject(nameOfFile(file), file, saved, text);
    if (isNamed || (await isWorthReporting(plan, subject, saved))) await addSaved(plan, subject, saved);
  }
  if (!isReport(document)) return plan.subjects.length > before;
  plan.findings = plan.findings.concat(await keptFrom(plan, file, document.findings));
  if (catalogs.length === 0) plan.files.push({ path: file, status: 'read' });
  return true;
}

/** A file that is both a config and a catalog is read as both: neither shape may serve to hide the other. */
async function addText(plan: Plan, source: Source): Promise<void> {
  const { file, text, isNamed } = source;
  const hasOwnSyntax = /\.(?:toml|ya?ml|md)$/i.test(file) && (isNamed || MAY_BE_CONFIG.test(text));
  const goesByName = hasOwnSyntax || isPluginManifest(file) || clientOfPath(path.resolve(file)) !== undefined;
  const isConfigByName = goesByName && (await addConfig(plan, file, text));
  const document = await parseJson(text).catch((error) => {
    if (isConfigByName || (!isNamed && !JSON_FILE.test(file))) return undefined;
    throw /\.md$/i.test(file) ? new Error('it is Markdown, but is not called SKILL.md and names no server') : error;
  });
  if (document === undefined) return;
  if (isReport(document) && !isNamed && path.resolve(file) === path.resolve(plan.options.output ?? '')) return;

  const isConfig =
    isConfigByName ||
    (!goesByName && mayHoldServers(document) && MAY_BE_CONFIG.test(text) && (await addConfig(plan, file, text)));
  const isCatalog = await addCatalogs(plan, { ...source, isNamed: isNamed && !isConfig }, document);
  const isOffer = await addOffered(plan, source, document);
  if (isConfig || isCatalog || isOffer || (await addInstances(plan, file, document))) return;
  // The value that we did not get may have been a catalog.
  const ambiguity = MAY_BE_CATALOG.test(text) && ambiguityOf(text, document);
  if (ambiguity) addFailure(plan, file, undefined, ambiguity);
  else if (isNamed) throw new Error(whyNoCatalog(document));
}

export async function addFile(plan: Plan, { path: file, bytes }: PathTarget, isNamed: boolean): Promise<void> {
  let text = '';
  try {
    if (isBundle(file)) text = await manifestOfBundle(bytes ?? file);
    else text = bytes ? decodeText(bytes) : await readText(file, { allowPipe: isNamed });
    if (isSkillFile(file)) plan.subjects.push(skillSubject(await readSkill(file, bytes && text)));
    else await addText(plan, { file, text, isNamed });
  } catch (error) {
    const client = clientOfPath(path.resolve(file));
    // A folder is full of templates and scripts that only begin like data.
    const isOursByName =
      client || JSON_FILE.test(file) || isSkillFile(file) || isBundle(file) || (!text && isLikely(file));
    if (isNamed || isOursByName || DECLARES_SERVERS.test(text)) addFailure(plan, file, client, error);
  }
}
