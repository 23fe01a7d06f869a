export { audit } from './audit/audit.js';
export type { AuditOptions, CatalogTarget, ConsentRequest, PathTarget, Progress, Target } from './audit/options.js';
export { UsageError } from './base/errors.js';
export { type Format, renderReport } from './formats/render.js';
export type { Finding, Report, ServerReport } from './model/report.js';
export type { Kind, Severity } from './model/severity.js';
export type { CommandTarget, UrlTarget } from './model/target.js';
export type { PlanOptions, ProbeOptions, ProbePlan, ProbeProgress, ProbeTarget } from './probe/index.js';
export { planProbe, probe } from './probe/index.js';
