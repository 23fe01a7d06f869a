import path from 'node:path';
import { linesOf } from '../base/json-lines.js';
import type { ServerReport } from '../model/report.js';
import { serverId } from '../model/server-id.js';
import { connectionRules } from '../rules/connection/index.js';
import { createFinding } from '../rules/finding.js';
import { judge } from '../rules/judge-catalog.js';
import type { Listing } from '../rules/listing.js';
import { describeTarget } from '../secrets/describe-target.js';
import { createMask, type Mask } from '../secrets/mask.js';
import type { Input } from './inputs.js';
import type { Reading } from './reading.js';

export interface Judged {
  server: ServerReport;
  mask: Mask;
  /** Kept for the servers of a client, which are also judged together. */
  listing?: Listing;
}

type Identity = Pick<ServerReport, 'name' | 'source' | 'transport' | 'client' | 'location' | 'disabled'>;

function identityOf(input: Input): Identity {
  if (input.from === 'config') {
    const { name, source, transport, client, location, disabled } = input.entry;
    return { name, source, transport, client, location, ...(disabled && { disabled }) };
  }
  if (input.from !== 'live') return { name: input.name, source: input.source, transport: 'file' };
  const { name, source } = describeTarget(input.target);
  return { name, source, transport: 'url' in input.target ? (input.target.transport ?? 'http') : 'stdio' };
}

function idOf(input: Input, { name, source, transport }: Identity): string {
  if (transport === 'file') return serverId(path.resolve(source), name);
  const target = input.from === 'live' ? input.target : input.from === 'config' ? input.entry.target : undefined;
  return serverId(source, transport === 'stdio' ? path.resolve((target && 'cwd' in target && target.cwd) || '') : '');
}

/** One server's part of the report. A score of 0 stands in until all findings are in; null says that nothing was read. */
export function judgeServer(input: Input, reading: Reading): Judged {
  const { catalog, secrets: given = [], exposure, ...outcome } = reading;
  const secrets = input.from === 'config' ? [...input.entry.secrets, ...given] : given;
  const mask = createMask(secrets);
  const findings = input.from === 'config' ? [...input.findings] : [];
  const identity = identityOf(input);
  const server: ServerReport = {
    id: idOf(input, identity),
    subject: 'server',
    ...identity,
    ...outcome,
    score: null,
    catalog: {},
    findings,
    probes: [],
  };
  if (server.problem) server.problem = mask(server.problem);
  if (!catalog) return { server, mask };

  const { listing, capabilities, problems, ...judgement } = judge(catalog, server.name, secrets);
  Object.assign(server, {
    score: 0,
    catalog: judgement.catalog,
    capabilities,
    findings: [...findings, ...judgement.findings],
  });
  if (problems.length > 0) {
    server.status = 'incomplete';
    server.problem = mask([...(server.problem ? [server.problem] : []), ...problems].join('; '));
  }
  if (exposure) {
    const tools = listing.tools.map(({ name, key }) => ({ name, capabilities: capabilities[`/tools/${key}`] ?? [] }));
    for (const rule of connectionRules) {
      const hit = rule.check(exposure, tools);
      if (hit) server.findings.push(createFinding(rule, hit, { name: server.name, mask }));
    }
  }
  return { server, mask, ...(input.from === 'config' && { listing }) };
}

/** Gives findings the line of their text in a saved catalog, or of the server's entry in a config. */
export function locateFindings(server: ServerReport, input: Input): void {
  const unplaced = server.findings.filter(({ location }) => !location);
  if (input.from === 'config') for (const finding of unplaced) finding.location = input.entry.location;
  if (input.from !== 'saved' || input.text === undefined) return;
  const pointers = unplaced.map(({ pointer }) => input.saved.toDocument(pointer));
  const lines = linesOf(input.text, pointers);
  unplaced.forEach((finding, index) => {
    finding.location = { file: input.source, line: lines[index] ?? 1 };
  });
}
