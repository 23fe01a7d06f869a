import { realpathSync } from 'node:fs';
import { fileProblem, isMissing, readText } from '../base/read-text.js';
import { isBundle, manifestOfBundle } from '../inputs/clients/bundle.js';
import type { FileReport } from '../model/report.js';
import type { ConfigTarget } from '../model/target.js';
import type { Outcome } from '../rules/rule.js';
import type { Plan } from './plan.js';
import { entrySubject } from './subjects/server.js';

export function addFileOutcome(
  plan: Plan,
  file: Pick<FileReport, 'path' | 'client'>,
  { findings, problems }: Outcome,
): void {
  const problem = problems.join('; ');
  plan.files.push(problem ? { ...file, status: 'failed', problem } : { ...file, status: 'read' });
  plan.findings = plan.findings.concat(findings);
}

/** False when the text is no client config. */
export async function addConfig(plan: Plan, file: string, text: string, client?: string): Promise<boolean> {
  const { parseConfig } = await import('../inputs/clients/parse.js');
  const config = parseConfig(file, text, { client, env: process.env, overrides: plan.options.env });
  if (!config) return false;
  const { byServer, ...outcome } = (await import('../rules/config/index.js')).judgeConfig(config);
  if (config.prompts.length > 0) {
    const { findings, problems } = (await import('../rules/skills/index.js')).judgePrompts(config);
    outcome.findings = outcome.findings.concat(findings);
    outcome.problems.push(...problems);
  }
  addFileOutcome(plan, { path: file, client: config.client }, outcome);
  plan.notices.push(...config.notices.filter((notice) => !plan.notices.includes(notice)));
  plan.subjects.push(...config.servers.map((entry, index) => entrySubject(entry, byServer[index] ?? [], plan.options)));
  plan.included.push(...config.includes.map((included) => ({ config: included, client: config.client })));
  return true;
}

/** A file in one of a client's places may be missing. One that a plugin's manifest names may not. */
export async function addClientFile(
  plan: Plan,
  { config, client }: ConfigTarget,
  mayBeMissing: boolean,
): Promise<void> {
  try {
    const text = await (isBundle(config) ? manifestOfBundle(config) : readText(config));
    if (!(await addConfig(plan, config, text, client))) plan.files.push({ path: config, client, status: 'read' });
  } catch (error) {
    if (mayBeMissing && isMissing(error)) plan.files.push({ path: config, client, status: 'missing' });
    else plan.files.push({ path: config, client, status: 'failed', problem: fileProblem(error) });
  }
}

function realOrGiven(file: string): string {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

/** Reads the files that manifests name, unless a folder or a client's place has led to them already. */
export async function addIncluded(plan: Plan): Promise<void> {
  if (plan.included.length === 0) return;
  const tried = new Set(plan.files.filter(({ status }) => status !== 'missing').map(({ path }) => realOrGiven(path)));
  for (const target of plan.included) {
    if (tried.size < tried.add(realOrGiven(target.config)).size) await addClientFile(plan, target, false);
  }
}
