import pLimit from 'p-limit';
import { messageOf } from '../base/errors.js';
import { type Catalog, type ListName, nameOf } from '../model/catalog.js';
import type { FileReport, Finding, ServerReport } from '../model/report.js';
import { type ProbeProgress, probeServer, type Questions } from '../probe/index.js';
import { planLines } from '../probe/plan-text.js';
import { addOutcome } from './merge.js';
import type { AuditOptions } from './options.js';
import type { Subject } from './subject.js';

/** A probe's own report, or why there is none. */
type Probed = ServerReport | string;

/** Probes one server at a time, because each may ask a question, and some cases measure time. Only with consent. */
export function createProber(options: AuditOptions, subjects: readonly Subject[]): (index: number) => Promise<Probed> {
  const { signal, timeoutMs, read, write, sandbox } = options;
  const { confirmCalls, onProgress, amongOthers = true, ...settings } = options.probe ?? {};
  const questions: Questions = { confirmCalls: confirmCalls && ((plan) => confirmCalls(planLines(plan))) };
  const inTurn = pLimit(1);
  const earlier = new Map<string, Promise<Probed>>();

  return async (index) => {
    const { identity, content } = subjects[index] as Subject;
    if ('status' in content || !content.load) return 'only a command or a loopback URL can be probed';
    const { name } = identity;
    const { target, secrets } = await content.load();
    const tell = (step: ProbeProgress): void => {
      const detail = step.phase === 'calling' ? `${step.tool}, ${step.done + 1} of ${step.total}` : step.phase;
      onProgress?.({ index, total: subjects.length, name, detail });
    };
    const all = { ...settings, signal, timeoutMs, read, write, sandbox, secrets, amongOthers, onProgress: tell };
    // The name is part of each fingerprint.
    const key = `${name}\0${content.key}`;
    const probed = earlier.get(key) ?? inTurn(() => probeServer({ ...target, name }, all, questions).catch(messageOf));
    earlier.set(key, probed);
    return probed;
  };
}

/** The probe started the server anew, and it may have listed its entries in another order. */
function pointerIn(audited: Catalog, probed: Catalog, pointer: string): string {
  const [, list, position, rest] = /^\/(tools|prompts|resourceTemplates)\/(\d+)(.*)$/s.exec(pointer) ?? [];
  if (!list) return pointer;
  const [before = [], after = []] = [audited, probed].map((catalog) => catalog[list as ListName]);
  const name = nameOf(after[Number(position)], Number(position));
  const positions = [Number(position), ...before.keys()];
  const index = positions.find((at) => at < before.length && nameOf(before[at], at) === name);
  return index === undefined ? '' : `/${list}/${index}${rest}`;
}

/** A guess is about a whole parameter, and the probe tries a string in it, such as an element of a list. */
function parameterOf(pointer: string): string {
  return pointer.replace(/(?<!\/properties)(?:\/items|\/(?:anyOf|oneOf|allOf)\/\d+)+$/, '');
}

/** Proof outranks guesses: a proven fault replaces the capability at its place, and one that held drops to `info`. */
export function addProof(server: ServerReport, probed: Probed): void {
  if (typeof probed === 'string') {
    addOutcome(server, { findings: [], problems: [`not probed: ${probed}`] });
    return;
  }
  const moved = <T extends { pointer?: string | undefined }>(placed: T): T =>
    placed.pointer ? { ...placed, pointer: pointerIn(server.catalog, probed.catalog, placed.pointer) } : { ...placed };
  const proven = probed.findings.map(moved);
  const held = probed.probeRun?.held?.map(moved) ?? [];
  const provenPlaces = new Set(proven.map(({ pointer }) => parameterOf(pointer)).filter(Boolean));
  const heldPlaces = new Set(held.map((one) => `${one.class} ${parameterOf(one.pointer)}`));

  server.findings = server.findings.flatMap((finding): Finding[] => {
    if (finding.kind !== 'capability') return [finding];
    if (provenPlaces.has(finding.pointer)) return [];
    if (!heldPlaces.has(`${finding.provable} ${finding.pointer}`)) return [finding];
    return [{ ...finding, severity: 'info', message: `${finding.message}, but it held against the probe` }];
  });
  server.probes = probed.probes.map(moved);
  if (probed.probeRun) server.probeRun = { ...probed.probeRun, held };
  addOutcome(server, { findings: proven, problems: probed.problem ? [`the probe: ${probed.problem}`] : [] });
}

/** A server need not have each tool that `--tool` names, but a name that none has must not pass for a test. */
export function toolsNotFound(servers: readonly ServerReport[], { probe }: AuditOptions): FileReport[] {
  const found = new Set(servers.flatMap(({ probes }) => probes.map(({ tool }) => tool)));
  const missing = probe?.tools?.filter((name) => !found.has(name)) ?? [];
  return missing.map((name) => ({
    path: `--tool ${name}`,
    status: 'failed',
    problem: 'no tool of this name was probed',
  }));
}
