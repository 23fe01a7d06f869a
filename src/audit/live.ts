import path from 'node:path';
import { withDeadline } from '../base/deadline.js';
import { messageOf } from '../base/errors.js';
import { servedSkill } from '../inputs/skills/read.js';
import { type ConnectOptions, connect, DEFAULT_TIMEOUT_MS, timeoutMessage } from '../mcp/connect.js';
import { LoginNeededError } from '../mcp/link.js';
import { listInEveryVersion } from '../mcp/versions.js';
import { LISTS } from '../model/catalog.js';
import type { SandboxOptions } from '../model/sandbox.js';
import { plural } from '../model/summary.js';
import type { CommandTarget, LiveTarget, UrlTarget } from '../model/target.js';
import { describeTarget } from '../secrets/describe-target.js';
import type { AuditOptions, Progress } from './options.js';
import type { Reading } from './subject.js';

export interface LiveOptions
  extends ConnectOptions,
    SandboxOptions,
    Pick<AuditOptions, 'login' | 'loginClient' | 'lock' | 'config'> {
  onPhase(phase: Progress['phase'], detail?: string): void;
}

const failed = (error: unknown): Reading => ({ status: 'failed', problem: messageOf(error) });

async function list(target: LiveTarget, options: LiveOptions): Promise<Reading> {
  const { signal, onPhase } = options;
  onPhase('connecting');
  const connection = await connect(target, options);
  try {
    onPhase('listing');
    const { catalog, errors, notes, skills } = await listInEveryVersion(connection, {
      signal,
      skills: true,
      onPage: ({ tools = [] }) => onPhase('listing', plural(tools.length, 'tool')),
    });
    const isEmpty = !catalog.instructions && LISTS.every((name) => !catalog[name]?.length);
    const loginNeeded = errors.find((error) => error instanceof LoginNeededError);
    if (loginNeeded && options.login) throw loginNeeded;
    const problem = connection.explain(errors);
    const protocolVersion = connection.client.getNegotiatedProtocolVersion();
    const facts = {
      transport: connection.transport,
      protocolVersion,
      ...(problem && { problem }),
      ...(notes.length > 0 && { notes }),
      skills: skills.map(servedSkill),
    };
    if (isEmpty && errors.length > 0) return { ...facts, status: 'failed' };
    return { ...facts, status: problem ? 'incomplete' : 'audited', catalog };
  } finally {
    await connection.close();
  }
}

function inTime(options: LiveOptions, read: (bounded: LiveOptions) => Promise<Reading>): Promise<Reading> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  return withDeadline(timeoutMs, timeoutMessage(timeoutMs), options.signal, (signal) => read({ ...options, signal }));
}

async function readCommand(target: CommandTarget, options: LiveOptions): Promise<Reading> {
  const { read, write, sandbox, signal, onPhase } = options;
  const { lock, config } = options;
  const alsoProtect = [typeof lock === 'object' ? lock.path : lock, config?.path].flatMap((file) =>
    file ? path.resolve(file) : [],
  );
  const onDownload = (): void => onPhase('connecting', 'downloading');
  onPhase('connecting');
  const { prepareLaunch } = await import('../sandbox/index.js');
  const launch =
    options.launch ?? (await prepareLaunch(target, { read, write, sandbox, signal, onDownload, alsoProtect }));
  const reading = await list(target, { ...options, launch }).catch(failed);
  return { ...reading, confinement: launch.confinement };
}

async function readUrl(given: UrlTarget, options: LiveOptions): Promise<Reading> {
  let target = given;
  const reading = await inTime(options, (bounded) => list(target, bounded)).catch(async (error) => {
    const { login } = options;
    if (!(error instanceof LoginNeededError) || !login) throw error;
    options.onPhase('connecting', 'waiting for your login');
    const { logIn } = await import('../mcp/http/login.js');
    const { name } = describeTarget(given);
    target = await logIn(given, error.challenge, {
      ...options,
      client: options.loginClient,
      openPage: (url) => login(url, name),
    });
    return inTime(options, (bounded) => list(target, { ...bounded, login: undefined }));
  });
  const secrets = describeTarget(target).secrets;
  if (!reading.catalog) return { ...reading, secrets };
  const { testExposure } = await import('./exposure.js');
  const transport = reading.transport === 'sse' ? 'sse' : 'http';
  return { ...reading, secrets, exposure: await testExposure({ ...target, transport }, options) };
}

/** Never rejects: a fault becomes the reading's problem, which is yet to be masked. */
export async function readLive(target: LiveTarget, options: LiveOptions): Promise<Reading> {
  const { secrets } = describeTarget(target, options.secrets);
  const reading = await ('url' in target
    ? readUrl(target, options)
    : inTime(options, (bounded) => readCommand(target, bounded))
  ).catch(failed);
  return { ...reading, secrets: [...secrets, ...(reading.secrets ?? [])] };
}
