// What the API and the web app exchange. Types only, so that the app can import them.
import type { ConsentRequest, Progress } from '../audit/options.js';
import type { SurveyedServer } from '../gateway/protect/types.js';
import type { Held, LogEntry } from '../model/held.js';
import type { FileReport, Finding, Report, ServerReport } from '../model/report.js';
import type { Confinement } from '../model/sandbox.js';
import type { Severity } from '../model/severity.js';

export type { RunRequest, Source } from './runs/request.js';
export type { ConsentRequest };

export type LabVariant = 'vulnerable' | 'clean' | 'fetcher' | 'files';

export interface Session {
  version: string;
  historyFolder: string;
  /** The command line that each of the lab's buttons starts. */
  labs: Record<LabVariant, string>;
  /** Where an LLM review would send text, or what must be set first. */
  reviewer: { endpoint: string; model: string } | { problem: string };
  /** Where waivers and pins are saved. */
  project: { config: { path: string; trusted: boolean }; lock: string };
  formats: { name: string; label: string; extension: string; purpose: string }[];
  rules: Record<string, { title: string; why: string }>;
}

export interface ServerSummary extends Pick<ServerReport, 'name' | 'score'> {
  hasGaps: boolean;
  /** The same in each audit of this server. */
  key: string;
  /** Its key in reports from before servers had ids. */
  sourceKey: string;
  /** Its client and config, or its source. */
  detail: string;
}

export interface AuditSummary {
  id: string;
  createdAt: string;
  /** The report has no date, so `createdAt` is only its file's. */
  isUndated?: boolean;
  kind: 'audit' | 'probe';
  /** Why a probe that called tools has no verdict. */
  inconclusive?: string;
  /** The LLM's score, where it is worse than anything that the findings show. */
  llmScore?: number;
  /** The worst of the servers and of the setup; null when nothing was read. */
  score: number | null;
  counts: Record<Severity, number>;
  hasGaps: boolean;
  servers: ServerSummary[];
}

export interface DamagedFile {
  id: string;
  file: string;
  problem: string;
}

export interface HistoryListing {
  /** Newest first. */
  audits: AuditSummary[];
  damaged: DamagedFile[];
}

export interface OpenedAudit {
  summary: AuditSummary;
  report: Report;
  /** Why it could not be written to disk. It then lasts until the UI stops. */
  unsaved?: string;
}

export interface ComparedFinding {
  finding: Finding;
  /** The whole text that its span counts in. */
  text?: string;
}

export interface TextChange {
  path: string[];
  what: string;
  diff: NonNullable<Finding['diff']>;
}

export interface ServerComparison {
  /** Absent for the findings about the whole setup. */
  name?: string;
  detail?: string;
  /** Absent when that audit lacks the server. */
  before?: number | null;
  after?: number | null;
  added: ComparedFinding[];
  fixed: ComparedFinding[];
  /** Gone from the later audit, which did not look for them. */
  unchecked: ComparedFinding[];
  /** Only in the later audit, because the earlier did not look for them. */
  firstChecked: ComparedFinding[];
  unchanged: number;
  changes: TextChange[];
}

export interface Comparison {
  before: AuditSummary;
  after: AuditSummary;
  servers: ServerComparison[];
}

/** One request that an LLM review would send. */
export interface ReviewRequest {
  system: string;
  user: string;
}

export interface ProbeQuestion {
  about: 'probe';
  source: string;
  mode: 'sealed' | 'local';
  reason: string;
  confinement?: Confinement;
  /** Why what a tool changes cannot be thrown away, if so. */
  whyEffectsStay?: string;
  tools: { name: string; parameters: { pointer: string; cases: string[]; arguments: string }[] }[];
  skipped: { name: string; reason: string; isGap?: boolean }[];
}

export interface ServersQuestion {
  about: 'servers';
  servers: ConsentRequest[];
  /** The servers that cannot be started, whatever the answer. */
  others: Pick<ServerReport, 'name' | 'client' | 'problem'>[];
  files: FileReport[];
}

export interface CommandQuestion {
  about: 'command';
  source: string;
  words: string[];
  cwd: string;
  variables: string[];
  confinement: Confinement;
}

export interface PackageQuestion {
  about: 'package';
  request: ConsentRequest;
}

/** The answer is the positions of the servers or tools that the user agrees to. */
export type Question = CommandQuestion | PackageQuestion | ServersQuestion | ProbeQuestion;

export interface Step extends Pick<Progress, 'name' | 'detail' | 'status'> {
  phase: Progress['phase'] | 'probing';
  /** From 0 to 1, when the amount of work is known. */
  fraction?: number;
  /** The page on which the user must sign in. */
  loginUrl?: string;
}

export type RunStage =
  | { state: 'working' | 'cancelling' | 'cancelled' }
  | { state: 'asking'; question: Question }
  | { state: 'failed'; problem: string; files?: FileReport[] }
  | { state: 'done'; auditId: string };

export type RunView = RunStage & {
  id: string;
  kind: 'audit' | 'probe';
  /** What it is about, secrets masked. */
  title: string;
  /** Grows with each change. An answer names the revision that the user saw. */
  revision: number;
  steps: Step[];
};

export interface HeldSummary extends Omit<Held, 'catalog' | 'findings' | 'pinned'> {
  keptOut: boolean;
}

export interface Activity {
  held: HeldSummary[];
  /** Newest first. */
  log: LogEntry[];
}

export interface MachineServer extends Omit<SurveyedServer, 'reach'> {
  /** What it may reach when it is wrapped, as phrases. */
  reach: string[];
}

export interface MachineSurvey {
  servers: MachineServer[];
  problems: string[];
}

export interface ProtectRequest {
  action: 'protect' | 'undo';
  /** One file, in place of this machine's configs. */
  config?: string;
  /** Ids of servers. */
  only?: string[];
}

export interface ProtectOutcome {
  name: string;
  done: boolean;
  words: string;
}

export interface ProtectPlan {
  edits: { digest: string; name: string; place: string; diff: NonNullable<Finding['diff']>; reach: string[] }[];
  skipped: ProtectOutcome[];
  problems: string[];
}
