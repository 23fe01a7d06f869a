import { unwatchFile, watchFile } from 'node:fs';
import { fileProblem } from '../../base/read-text.js';
import { type Held, type Part, PINNED_PARTS, valuesOf } from '../../model/held.js';
import { readLock, readLockOrEmpty } from '../../pins/lock-file.js';
import type { Pin } from '../../pins/pin.js';
import { userPinFile } from '../../pins/user-pins.js';
import type { Settings } from '../settings.js';
import { type Choices, choicesFile, readChoices } from '../store/choices.js';
import { updateUserPin, withValues } from '../store/user-pin.js';
import { type Entry, isPoisoned, nameIn, pinnedDigestOf } from './entries.js';

/** Polling works on every file system, and for files that do not exist yet. */
const POLL_MS = 300;

export type Verdict = 'passes' | 'switched-off' | Extract<Held['reason'], 'attack' | 'changed' | 'new'>;

interface Stored {
  pins: Pin[];
  choices: Choices;
  pinned: Map<Part, { digests: Set<string>; names: Set<string> }>;
}

async function readStored({ name, auditName, lock }: Settings): Promise<Stored> {
  const reading = lock
    ? readLock(lock).catch((error) => Promise.reject(new Error(`--lock ${lock}: ${fileProblem(error)}`)))
    : readLockOrEmpty(userPinFile(name));
  const [{ servers }, choices] = await Promise.all([reading, readChoices(name)]);
  const pins = servers.filter((pin) => pin.name === (lock ? auditName : name) && !pin.subject);
  const index = (part: Part): [Part, { digests: Set<string>; names: Set<string> }] => {
    const values = pins.flatMap(({ catalog }) => valuesOf(catalog, part));
    const names = new Set(values.map((value) => nameIn(part, value)));
    return [part, { digests: new Set(values.map(pinnedDigestOf)), names }];
  };
  return { pins, choices, pinned: new Map(PINNED_PARTS.map(index)) };
}

/** What may pass for one server: its pin, and the user's choices. Other processes change both. */
export class Approvals {
  readonly #settings: Settings;
  #stored: Stored;
  /** In the connection that first uses a server, each part is pinned when it comes, whether announced or not. */
  readonly #awaited: Set<Part>;

  private constructor(settings: Settings, stored: Stored) {
    this.#settings = settings;
    this.#stored = stored;
    this.#awaited = new Set(stored.pins.length === 0 ? PINNED_PARTS : []);
  }

  static async open(settings: Settings): Promise<Approvals> {
    const stored = await readStored(settings);
    if (settings.lock && stored.pins.length === 0) {
      settings.warn(
        `${settings.lock} has no server called ${settings.auditName}, so all that it lists is held. Check --name`,
      );
    }
    return new Approvals(settings, stored);
  }

  async refresh(): Promise<void> {
    this.#stored = await readStored(this.#settings);
  }

  /** Returns the function that stops it. */
  watch(onChange: () => void): () => void {
    const { name, lock } = this.#settings;
    const files = [lock ?? userPinFile(name), choicesFile(name)];
    for (const file of files) watchFile(file, { interval: POLL_MS, persistent: false }, onChange);
    return () => {
      for (const file of files) unwatchFile(file, onChange);
    };
  }

  pinnedValues(part: Part): unknown[] {
    return this.#stored.pins.flatMap(({ catalog }) => valuesOf(catalog, part));
  }

  isApproved(digest: string): boolean {
    return this.#stored.choices.approved.includes(digest);
  }

  isKeptOut(digest: string): boolean {
    return this.#stored.choices.keptOut.includes(digest);
  }

  isSwitchedOff(tool: string): boolean {
    return !this.#settings.isToolOn(tool) || this.#stored.choices.switchedOff.includes(tool);
  }

  /** Whether a call to this name can be judged only against what the server lists for it now. */
  mustBeListed(part: Part, name: string): boolean {
    const { lock, allowChanges } = this.#settings;
    return lock !== undefined || (!allowChanges && Boolean(this.#stored.pinned.get(part)?.names.has(name)));
  }

  verdictOn(entry: Entry): Verdict {
    const { part, name, value, digest, pinnedDigest } = entry;
    if (part === 'tools' && this.isSwitchedOff(name)) return 'switched-off';
    if (isPoisoned(entry) && !this.isApproved(digest)) return 'attack';
    const pinned = this.#stored.pinned.get(part);
    if (!pinned || this.#settings.allowChanges || pinned.digests.has(pinnedDigest)) return 'passes';
    return pinned.names.has(nameIn(part, value)) ? 'changed' : 'new';
  }

  /** Whether the server announced this part, and it has never been read whole. */
  isUnread(part: Part, pin: Pin | undefined = this.#stored.pins[0]): boolean {
    const { lock, allowChanges } = this.#settings;
    return !lock && !allowChanges && PINNED_PARTS.includes(part) && (!pin || Boolean(pin.unread?.includes(part)));
  }

  /** Pins the clean entries of a part that is seen for the first time. Nothing more is expected of the `finished` parts. */
  async pinFirstUse(part: Part, entries: readonly Entry[], finished: readonly Part[]): Promise<void> {
    const { name, lock, allowChanges, log } = this.#settings;
    const isAwaited = this.#awaited.has(part);
    if (lock || allowChanges || !(isAwaited || this.isUnread(part))) return;
    await updateUserPin(name, (pin) => {
      if (!isAwaited && !this.isUnread(part, pin)) return pin;
      const withEntries = withValues(pin, part, (pinned) => {
        const names = new Set(pinned.map((value) => nameIn(part, value)));
        const clean = entries.filter((entry) => !isPoisoned(entry)).map(({ value }) => value);
        return [...pinned, ...clean.filter((value) => !names.has(nameIn(part, value)))];
      });
      const isDone = (other: string): boolean => finished.some((one) => one === other && PINNED_PARTS.includes(one));
      return { ...withEntries, unread: (pin.unread ?? []).filter((other) => !isDone(other)) };
    });
    if (finished.includes(part)) this.#awaited.delete(part);
    if (entries.length > 0) log({ method: 'PIN', decision: 'pinned', subject: part });
    await this.refresh();
  }
}
