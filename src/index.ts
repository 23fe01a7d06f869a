export { audit } from './audit/audit.js';
export type { AuditOptions, CatalogTarget, ConsentRequest, PathTarget, Progress, Target } from './audit/options.js';
export type { CommandTarget, UrlTarget } from './catalog/target.js';
export { UsageError } from './errors.js';
export type { PlanOptions, ProbeOptions, ProbePlan, ProbeProgress, ProbeTarget } from './probe/index.js';
export { planProbe, probe } from './probe/index.js';
export { type Format, renderReport } from './report/render.js';
export type { Finding, Report, ServerReport } from './report/schema.js';
export type { Kind, Severity } from './report/severity.js';
