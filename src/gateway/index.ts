import { appendFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import path from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import { messageOf, UsageError } from '../base/errors.js';
import { clip } from '../base/reveal.js';
import type { Ending } from '../launch/server-process.js';
import { type ToolPatterns, toolFilter } from '../launch/tool-filter.js';
import type { CommandTarget, LiveTarget } from '../model/target.js';
import { gatewayName } from '../pins/user-pins.js';
import { decisionLog } from '../proxy/log.js';
import type { ProxyDecision } from '../proxy/options.js';
import type { Sealed } from '../sandbox/network/index.js';
import { describeTarget } from '../secrets/describe-target.js';
import { createMask } from '../secrets/mask.js';
import { Approvals } from './listings/approvals.js';
import { type Peer, streamPeer } from './relay/peer.js';
import { routeRecorder } from './routes.js';
import { type Guarded, type RunOptions, startGuarded } from './run.js';
import type { Settings } from './settings.js';
import { PRIVATE_FILE } from './store/folder.js';
import { heldFiles } from './store/held.js';
import { createLog, logFile } from './store/log.js';

const LONGEST_SUBJECT = 260;
const QUIET_MS = 200;

export interface GatewayOptions {
  lock: string | undefined;
  config: string | undefined;
  tools: ToolPatterns;
  allowChanges: boolean;
  /** Gets the calls and decisions too, and the network guard's in full. */
  log: string | undefined;
  warn(message: string): void;
}

/** All that is settled before a server starts or is contacted. */
export interface Gateway {
  onDecision(decision: ProxyDecision): void;
  /** Relays between this process's standard streams and the server, until the server's output ends. */
  relayTo(server: Peer): Promise<void>;
}

/** Refuses a server that the company's policy does not allow, and gives the waivers. */
async function applyConfig(file: string, target: LiveTarget): Promise<Settings['isWaived']> {
  const [{ readConfigFile }, { policyRefusal }, { waiverFor }] = await Promise.all([
    import('../audit/config-file.js'),
    import('../audit/policy.js'),
    import('../audit/waivers.js'),
  ]);
  const config = await readConfigFile({ path: file, trusted: true });
  const refusal = policyRefusal(config, target);
  if (refusal) throw new Error(`not started: ${refusal}`);
  const { name } = describeTarget(target);
  return (finding) => waiverFor(finding, name, config) !== undefined;
}

function openOwnLog(file: string, warn: GatewayOptions['warn']): (entry: object) => void {
  try {
    appendFileSync(file, '', PRIVATE_FILE);
  } catch (error) {
    throw new UsageError(`--log: ${messageOf(error)}`);
  }
  return createLog(file, warn);
}

export async function openGateway(target: LiveTarget, options: GatewayOptions): Promise<Gateway> {
  // The rules load while the sandbox is being made.
  const relaying = import('./relay/index.js');
  const { lock, config, allowChanges, warn } = options;
  const { name: auditName, secrets } = describeTarget(target);
  const name = gatewayName(target);
  const mask = createMask(secrets);
  const sharedLog = createLog(logFile(), warn);
  const ownLog = options.log === undefined ? undefined : openOwnLog(options.log, warn);
  const logTo =
    (...logs: (typeof ownLog)[]): Settings['log'] =>
    ({ subject, method, ...rest }) => {
      const [safeMethod, safeSubject] = [method, subject].map((text) => text && clip(mask(text), LONGEST_SUBJECT));
      for (const log of logs) log?.({ server: name, method: safeMethod, subject: safeSubject, ...rest });
    };
  const settings: Settings = {
    name,
    auditName,
    secrets,
    lock: lock && path.resolve(lock),
    allowChanges,
    isToolOn: toolFilter(options.tools),
    isWaived: config ? await applyConfig(config, target) : () => false,
    log: logTo(sharedLog, ownLog),
    warn: (message) => warn(mask(message)),
  };
  const approvals = await Approvals.open(settings);
  const logInFull = ownLog ?? decisionLog(process.stderr);
  const recordRoute = routeRecorder(settings, logTo(sharedLog));
  return {
    onDecision(decision) {
      logInFull(decision);
      recordRoute(decision);
    },
    async relayTo(server) {
      const { relay } = await relaying;
      heldFiles().catch((error) => warn(`held texts that have expired were not deleted: ${messageOf(error)}`));
      await relay(streamPeer(process.stdin, process.stdout), server, approvals, settings);
      process.stdin.destroy();
    },
  };
}

/** Ends when the server has ended and its output is read, even if a process that it left behind keeps the pipe open. */
function outputOf({ stdout, ended }: Guarded): Readable {
  const output = stdout.pipe(new PassThrough());
  let readBefore: number | undefined;
  function endIfQuiet(): void {
    const read = output.writableNeedDrain ? undefined : (stdout as Socket).bytesRead;
    if (read !== undefined && read === readBefore) {
      stdout.destroy();
      output.end();
    } else if (!stdout.destroyed) setTimeout(endIfQuiet, QUIET_MS).unref();
    readBefore = read;
  }
  ended.then(endIfQuiet, endIfQuiet);
  return output;
}

export async function runCommand(
  target: CommandTarget,
  options: GatewayOptions & Omit<RunOptions, 'onDecision'>,
  sealing: Promise<Sealed>,
): Promise<Ending> {
  const variables = Object.entries(process.env).filter(([name]) => options.onlyEnv?.includes(name) ?? true);
  const env = Object.fromEntries(variables) as Record<string, string>;
  const { onDecision, relayTo } = await openGateway({ ...target, env }, options);
  const line = { command: target.command, args: target.args ?? [] };
  const alsoProtect = [options.lock, options.config, options.log].filter((file) => file !== undefined);
  const server = await startGuarded(line, { ...options, name: target.name, alsoProtect, onDecision }, sealing);
  await relayTo(streamPeer(outputOf(server), server.stdin)).catch((error) => {
    server.kill('SIGKILL');
    throw error;
  });
  return server.ended;
}
