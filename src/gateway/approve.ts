// What `atalaya approve` and the web UI do with what gateways hold.
import { existsSync } from 'node:fs';
import { UsageError } from '../base/errors.js';
import { identityOf } from '../model/canonical.js';
import { type Held, idOf, isChange, type LogEntry, obstacleTo, PINNED_PARTS, valuesOf } from '../model/held.js';
import { readLockOrEmpty } from '../pins/lock-file.js';
import { userPinFile } from '../pins/user-pins.js';
import { judgePins } from '../rules/pins/index.js';
import { pinnedDigestOf } from './listings/entries.js';
import { choose, readChoices } from './store/choices.js';
import { serverFolder } from './store/folder.js';
import { forget, readHeld } from './store/held.js';
import { createLog, logFile } from './store/log.js';
import { updateUserPin, withValues } from './store/user-pin.js';

export interface HeldForReview extends Held {
  /** The user has decided that it stays held. */
  keptOut: boolean;
}

let log: ((entry: object) => void) | undefined;

function logDecision(entry: Omit<LogEntry, 'time' | 'method'>): void {
  log ??= createLog(logFile(), (problem) => process.emitWarning(problem));
  log({ method: 'USER', ...entry });
}

/** A change gets the findings that an audit would give it, with their word diffs. */
function withChanges(held: Held): Held {
  if (!held.pinned) return held;
  const server = { name: held.server, status: 'incomplete', score: 0, catalog: held.catalog } as const;
  const { findings } = judgePins({ server, pins: [{ catalog: held.pinned }], isEnforced: false });
  return { ...held, findings: [...held.findings, ...findings] };
}

/** All that is held, for every server. */
export async function listHeld(): Promise<HeldForReview[]> {
  const all = await readHeld();
  const keptOut = new Set<string>();
  for (const server of new Set(all.map((held) => held.server))) {
    for (const digest of (await readChoices(server)).keptOut) keptOut.add(digest);
  }
  return all.map((held) => ({ ...withChanges(held), keptOut: keptOut.has(held.digest) }));
}

export function isKnownServer(name: string): boolean {
  return existsSync(userPinFile(name)) || existsSync(serverFolder(name));
}

/** Whether it may be accepted without a person reading it. */
export function isPlainChange(held: Held): boolean {
  return isChange(held) && !held.findings.some(({ kind }) => kind === 'attack');
}

/** Lets exactly what the user was shown pass. A running gateway notices. */
export async function approve(held: Held): Promise<void> {
  const obstacle = obstacleTo(held);
  if (obstacle) throw new UsageError(obstacle);
  const { server, part, digest, subject } = held;
  if (part && PINNED_PARTS.includes(part) && !held.lock) {
    const accepted = valuesOf(held.catalog, part);
    const replaced = new Set([...accepted, ...valuesOf(held.pinned ?? {}, part)].map(pinnedDigestOf));
    await updateUserPin(server, (pin) =>
      withValues(pin, part, (pinned) => [
        ...pinned.filter((value) => !replaced.has(pinnedDigestOf(value))),
        ...accepted,
      ]),
    );
  }
  await choose(server, digest, { keptOut: false, ...(!isChange(held) && { approved: true }) });
  await forget(held);
  logDecision({ server, decision: 'approved', subject, id: idOf(held) });
}

export async function keepOut(held: Held): Promise<void> {
  await choose(held.server, held.digest, { keptOut: true });
  logDecision({ server: held.server, decision: 'kept-out', subject: held.subject, id: idOf(held) });
}

/** A server's pinned tools, and those that are switched off here. `--allow-tool` and `--deny-tool` apply besides. */
export async function toolSwitches(server: string): Promise<{ name: string; isOn: boolean }[]> {
  const [{ servers }, { switchedOff }] = await Promise.all([readLockOrEmpty(userPinFile(server)), readChoices(server)]);
  const pinned = servers.flatMap(({ catalog }) => valuesOf(catalog, 'tools')).map(identityOf);
  return [...new Set([...pinned, ...switchedOff])].map((name) => ({ name, isOn: !switchedOff.includes(name) }));
}

export async function switchTool(server: string, tool: string, isOn: boolean): Promise<void> {
  await choose(server, tool, { switchedOff: !isOn });
  logDecision({ server, decision: isOn ? 'switched-on' : 'switched-off', subject: tool });
}
