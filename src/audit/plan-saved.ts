import type { SavedCatalog } from '../inputs/saved.js';
import type { Finding } from '../model/report.js';
import type { Plan } from './plan.js';
import type { Subject } from './subject.js';

export async function keptFrom(plan: Plan, name: string, earlier: unknown): Promise<Finding[]> {
  const { findings, isWhole } = (await import('./earlier-report.js')).keptFindings(earlier);
  if (!isWhole) {
    plan.notices.push(`${name}: only the rules were run again, so the report's probe and LLM findings are left out`);
  }
  return findings;
}

export async function addSaved(plan: Plan, subject: Subject, { earlier, catalog }: SavedCatalog): Promise<void> {
  if (earlier) subject.findings = await keptFrom(plan, earlier.name, earlier.findings);
  if (earlier?.subject === 'skill' && 'catalog' in subject.content) {
    const { skillOfCatalog } = await import('../inputs/skills/read.js');
    const skill = skillOfCatalog(earlier.name, String(earlier.source), catalog);
    subject.identity.subject = 'skill';
    subject.content = { ...subject.content, catalog: undefined, skill };
  }
  plan.subjects.push(subject);
}

/** Other JSON can resemble a catalog. It is passed over only when naming it would not have found anything either. */
export async function isWorthReporting(
  plan: Plan,
  { identity, content }: Subject,
  saved: SavedCatalog,
): Promise<boolean> {
  if (saved.resemblance === 'sure' || plan.options.isPinned?.(identity.name)) return true;
  if (saved.resemblance === 'likely' && 'problem' in content) return true;
  const { findings, problems } = (await import('../rules/judge-catalog.js')).judge(saved.catalog, identity.name);
  // A long list is not a long list of tools.
  return problems.length > 0 || findings.some(({ rule }) => rule !== 'excessive-tools');
}
