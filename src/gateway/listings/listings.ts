import { clip } from '../../base/reveal.js';
import { LIST_REQUESTS } from '../../mcp/pages.js';
import { ENTRY_NOUNS } from '../../model/catalog.js';
import { MAX_TOOLS, TOO_MANY_TOOLS } from '../../model/catalog-limits.js';
import { catalogOf, type Held, isList, type Part } from '../../model/held.js';
import { announce, heldNow, warnIfUnsaved } from '../announce.js';
import type { Settings } from '../settings.js';
import { saveListing } from '../store/held.js';
import type { Approvals } from './approvals.js';
import { type Entry, nameIn, pinnedDigestOf } from './entries.js';
import { judgePage } from './judge-page.js';

const NOUNS: Record<Part, string> = {
  ...ENTRY_NOUNS,
  instructions: 'text',
  serverInfo: 'text',
};

const LONGEST_SUBJECT = 200;

/** Where a page stands in its list. */
export interface Position {
  isFirst: boolean;
  isLast: boolean;
  /** Parts that the server says it lacks. */
  absent?: readonly Part[];
}

/** What a server has listed in this connection, and which of it is held. */
export class Listings {
  readonly #settings: Settings;
  readonly #approvals: Approvals;
  /** By digest. */
  readonly #entries = new Map<Part, Map<string, Entry>>();
  /** Each entry that did not pass when it was last looked at, with why. */
  readonly #withheld = new Map<Part, Set<string>>();
  /** In lower case, which some servers do not tell from upper. */
  readonly #namesEverHeld = new Set<string>();
  #work: Promise<unknown> = Promise.resolve();

  constructor(settings: Settings, approvals: Approvals) {
    this.#settings = settings;
    this.#approvals = approvals;
  }

  entriesOf(part: Part): Entry[] {
    return [...(this.#entries.get(part)?.values() ?? [])];
  }

  wasEverHeld(name: string): boolean {
    return this.#namesEverHeld.has(name.trim().toLowerCase());
  }

  /** Those of the entries that wait for the user. A tool that is switched off does not. */
  heldAmong(part: Part, entries: readonly Entry[]): Held[] {
    let replaced: Map<string, unknown> | undefined;
    return entries.flatMap((entry) => {
      const reason = this.#approvals.verdictOn(entry);
      if (reason === 'passes' || reason === 'switched-off') return [];
      replaced ??= this.#noLongerListed(part);
      const name = nameIn(part, entry.value);
      const facts = {
        digest: entry.digest,
        reason,
        part,
        noun: NOUNS[part],
        subject: clip(name, LONGEST_SUBJECT),
        catalog: catalogOf(part, [entry.value]),
        findings: entry.attacks,
        ...(replaced.has(name) && { pinned: catalogOf(part, [replaced.get(name)]) }),
        ...(this.#settings.lock && { lock: this.#settings.lock }),
      };
      return [heldNow(facts, this.#settings)];
    });
  }

  /** Judges a page, pins it on first use, and keeps what is held for `approve`. It rejects when it cannot judge. */
  take(part: Part, values: unknown[], { isFirst, isLast, absent = [] }: Position): Promise<Entry[]> {
    return this.#inTurn(async () => {
      const known = new Map(isFirst ? [] : this.#entries.get(part));
      if (part === 'tools' && known.size + values.length > MAX_TOOLS) throw new Error(`it ${TOO_MANY_TOOLS}`);
      await this.#approvals.refresh();
      const entries = judgePage(part, values, () => this.#knownTools(), this.#settings);
      await this.#approvals.pinFirstUse(part, entries, isLast ? [part, ...absent] : []);
      // There can be any number of resources, and only one that may be held needs remembering.
      for (const entry of entries) if (part !== 'resources' || entry.attacks.length > 0) known.set(entry.digest, entry);
      this.#entries.set(part, known);
      await this.#save(part);
      return entries;
    });
  }

  /** Reads the user's decisions again, and gives the parts that they change. */
  reconsider(): Promise<Part[]> {
    return this.#inTurn(async () => {
      await this.#approvals.refresh();
      const changed = [...this.#entries.keys()].filter((part) => {
        const [before, now] = [this.#withheld.get(part), this.#withheldNow(part)];
        return before?.size !== now.size || [...now].some((key) => !before.has(key));
      });
      for (const part of changed) await this.#save(part);
      return changed;
    });
  }

  /** The client's pages, the gateway's own and the user's decisions all change the same files. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#work.then(work);
    this.#work = result.catch(() => {});
    return result;
  }

  #knownTools(): unknown[] {
    const listed = this.entriesOf('tools').map(({ value }) => value);
    return listed.length > 0 ? listed : this.#approvals.pinnedValues('tools');
  }

  #noLongerListed(part: Part): Map<string, unknown> {
    const listed = new Set(this.entriesOf(part).map(({ pinnedDigest }) => pinnedDigest));
    const gone = this.#approvals.pinnedValues(part).filter((value) => !listed.has(pinnedDigestOf(value)));
    return new Map(gone.map((value) => [nameIn(part, value), value]));
  }

  #withheldNow(part: Part): Set<string> {
    const keys = this.entriesOf(part).flatMap((entry) => {
      const verdict = this.#approvals.verdictOn(entry);
      return verdict === 'passes'
        ? []
        : `${entry.digest} ${this.#approvals.isKeptOut(entry.digest) ? 'kept-out' : verdict}`;
    });
    return new Set(keys);
  }

  async #save(part: Part): Promise<void> {
    const before = this.#withheld.get(part);
    this.#withheld.set(part, this.#withheldNow(part));
    const held = this.heldAmong(part, this.entriesOf(part));
    await warnIfUnsaved(saveListing(this.#settings.name, part, held), this.#settings);
    for (const one of held) {
      this.#namesEverHeld.add(one.subject.trim().toLowerCase());
      if (before?.has(`${one.digest} ${one.reason}`) || this.#approvals.isKeptOut(one.digest)) continue;
      announce(one, isList(part) ? LIST_REQUESTS[part].method : 'initialize', this.#settings);
    }
  }
}
