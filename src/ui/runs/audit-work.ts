import { audit } from '../../audit/audit.js';
import type { AuditOptions, ConsentRequest, Target } from '../../audit/options.js';
import { discoverConfigs } from '../../inputs/clients/discover.js';
import { discoverSkills } from '../../inputs/skills/discover.js';
import type { Report } from '../../model/report.js';
import type { LiveTarget } from '../../model/target.js';
import { type ProjectFiles, projectOptions } from '../project.js';
import type { RunRequest, Source } from './request.js';
import { NothingFoundError, type Run } from './run.js';
import { packageTarget, readVariables, sandboxOptionsOf, typedPath } from './targets.js';

/** What `atalaya ui` sets for every audit. */
export type AuditSettings = Pick<AuditOptions, 'llm' | 'allowAddresses' | 'proxyUrl'> & { project: ProjectFiles };

async function fileTargets(source: Source): Promise<Target[]> {
  if (source.from === 'path') return [{ path: typedPath(source.path) }];
  if (source.from !== 'files') return [...(await discoverConfigs()), ...discoverSkills()];
  return source.files.map(({ name, base64 }) => ({ path: name, bytes: Buffer.from(base64, 'base64') }));
}

/**
 * A first pass refuses every server, which starts nothing and collects what there is to ask. The second agrees only to
 * the very requests that the user ticked, so a config that changes in between gains nothing.
 */
async function auditFiles(run: Run, source: Source, options: AuditOptions): Promise<Report> {
  const targets = await fileTargets(source);
  const servers: ConsentRequest[] = [];
  const collect = (request: ConsentRequest): boolean => {
    servers.push(request);
    return false;
  };
  const dry = await audit(targets, { ...options, consent: collect, llm: undefined, onProgress: undefined });
  const files = dry.files ?? [];
  const isEmpty = dry.servers.length + dry.findings.length === 0 && files.every(({ status }) => status !== 'failed');
  if (source.from === 'machine' && isEmpty) throw new NothingFoundError(files);
  if (servers.length === 0) return options.llm ? audit(targets, options) : dry;

  const asked = new Set(servers.map((server) => server.source));
  const others = dry.servers
    .filter((server) => server.score === null && !asked.has(server.source))
    .map(({ name, client, problem }) => ({ name, client, problem }));
  const chosen = await run.ask({ about: 'servers', servers, others, files });
  if (chosen.length === 0) return audit(targets, { ...options, connect: false });
  const agreed = new Set(chosen.map((position) => JSON.stringify(servers[position])));
  return audit(targets, { ...options, consent: (request) => agreed.has(JSON.stringify(request)) });
}

export function auditWork(
  run: Run,
  request: RunRequest,
  target: LiveTarget | undefined,
  { llm = {}, project, ...settings }: AuditSettings,
): Promise<Report> {
  const { source, timeoutSeconds } = request;
  const options: AuditOptions = {
    ...settings,
    ...projectOptions(project),
    ...sandboxOptionsOf(request),
    userPins: source.from === 'machine',
    ...(request.llm && { llm }),
    ...(timeoutSeconds && { timeoutMs: Math.ceil(timeoutSeconds * 1000) }),
    ...(!target && 'env' in source && { env: readVariables(source.env) }),
    signal: run.signal,
    reviewSignal: run.reviewSignal,
    onProgress: ({ index, name, phase, detail, status }) => run.show(index, { name, phase, detail, status }),
  };
  if (source.from === 'url' && source.login) {
    options.login = (url, name) => run.show(0, { name, phase: 'connecting', loginUrl: url.href });
  }
  if (source.from === 'package') {
    const consent = async (asked: ConsentRequest): Promise<boolean> =>
      (await run.confirm({ about: 'package', request: asked })).length > 0;
    return audit(packageTarget(source), { ...options, consent });
  }
  return target ? audit(target, options) : auditFiles(run, source, options);
}
