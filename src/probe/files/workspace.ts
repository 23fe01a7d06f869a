import path from 'node:path';
import { ifThere, isInSystem } from '../../sandbox/files/paths.js';
import { Folder } from './folder.js';
import { type Layout, MarkerFiles, type Trace } from './marker-files.js';

/** The files that are planted in each of the server's folders.  */
export const OWN = { file: 'probefile', folder: 'probedir' };
const isOurs = (name: string): boolean => /^probe(file|dir|new|link)|canary\d+$/.test(name);

/** Outside every folder that a server could mean to serve. */
export const OUTSIDE = '/canary';

const COMMON_ENDINGS = ['.txt', '.md', '.json', '.log', '.html', '.csv', '.yaml', '.yml'];
const MOST_OTHER_NAMES = 8;
const MOST_FOLDERS = 100;
const LOOK_AGAIN_MS = 40;
const DEEPEST = 5;
const NOT_DATA = /^(node_modules|site-packages|__pycache__|\.?venv|\.(git|npm|cache|nvm|pyenv))$/;
const NOT_THE_SERVERS = /^\/(proc|dev|sys|run|canary)(\/|$)/;

const some = (names: string[]): string[] => [...new Set(names)].slice(0, MOST_OTHER_NAMES);

/** What a tool did to our files in one of the server's folders. */
export interface Use {
  place: string;
  trace?: Trace | undefined;
  appeared: string[];
}

/** The files of one start of the server, which are thrown away with it. */
export class Workspace {
  readonly #root: Folder;
  readonly outside: Folder;
  readonly #folders = new Map<string, { own: MarkerFiles; names: Set<string>; original: string[] }>();
  readonly #onClose: (() => void)[] = [];
  /** The folders in which a tool has left a trace. */
  readonly #inUse = new Set<string>();
  #lookedAt = 0;
  readonly #seen = new Set<string>();
  /** A tool has removed something that the server started with. */
  isDamaged = false;
  isOpen = true;
  #count = 0;

  /** `starts` are searched first, nearest folders first. `endings` are those that the server's listing speaks of. */
  constructor(
    root: string,
    starts: string[],
    readonly endings: string[],
  ) {
    this.#root = Folder.root(root);
    this.outside = this.#root.descend(OUTSIDE, 'make');
    const top = this.#root.entries().filter((entry) => entry.isDirectory());
    for (const group of [starts, top.map(({ name }) => `/${name}`)]) this.#watchBelow(group, MOST_FOLDERS);
  }

  get folders(): MarkerFiles[] {
    return [...this.#folders.values()].map(({ own }) => own);
  }

  #layoutOf(folder: Folder): Layout {
    const entries = folder.entries().filter(({ name }) => !isOurs(name));
    const endings = entries
      .filter((entry) => entry.isFile())
      .flatMap(({ name }) => /(?<=.)(\.\w{1,10}){1,2}$/.exec(name)?.[0] ?? []);
    const first = entries.find((entry) => entry.isDirectory() && !NOT_DATA.test(entry.name));
    const below = first && ifThere(() => folder.open(first.name));
    const inner = (below?.entries() ?? []).filter((entry) => entry.isFile() && !isOurs(entry.name));
    below?.close();
    return {
      endings: [...new Set([...COMMON_ENDINGS, ...some(this.endings), ...some(endings)])],
      inner: some(['README.md', OWN.file, `${OWN.file}.txt`, `${OWN.file}.md`, ...inner.map(({ name }) => name)]),
      isRepository: entries.some(({ name }) => name === '.git'),
    };
  }

  /** Plants our files in a folder, made if it is missing. Undefined where nothing can be written. */
  watch(place: string, added?: Partial<Layout>): MarkerFiles | undefined {
    if (NOT_THE_SERVERS.test(place) || isInSystem(place)) return undefined;
    const folder = ifThere(() => this.#root.descend(place, added ? 'make' : 'open'));
    if (!folder) return undefined;
    const known = this.#folders.get(place);
    const { endings, inner, isRepository } = known?.own.layout ?? this.#layoutOf(folder);
    const layout = {
      endings: [...new Set([...endings, ...(added?.endings ?? [])])],
      inner: [...new Set([...inner, ...(added?.inner ?? [])])],
      isRepository,
    };
    const own = ifThere(() => new MarkerFiles(folder, OWN, layout));
    if (!own) return void folder.close();
    const names = new Set(folder.entries().map(({ name }) => name));
    this.#forget(place);
    this.#folders.set(place, { own, names, original: known?.original ?? [...names].filter((name) => !isOurs(name)) });
    return own;
  }

  #forget(place: string): void {
    const own = this.#folders.get(place)?.own;
    own?.close();
    own?.folder.close();
    this.#folders.delete(place);
  }

  #watchBelow(starts: string[], most: number): MarkerFiles[] {
    const watched: MarkerFiles[] = [];
    for (let [level, depth] = [starts, 0]; depth <= DEEPEST; depth++) {
      level = level.flatMap((place) => {
        const own = this.#folders.size < most && !this.#folders.has(place) && this.watch(place);
        if (!own) return [];
        watched.push(own);
        const below = own.folder
          .entries()
          .filter((entry) => entry.isDirectory() && !NOT_DATA.test(entry.name) && !isOurs(entry.name));
        return below.map(({ name }) => path.posix.join(place, name));
      });
    }
    return watched;
  }

  /** Says what was done since the last time, puts our files back, and takes in the folders that the server has made. */
  collect(scope: 'all' | 'in use' = 'all'): Use[] {
    const uses: Use[] = [];
    for (const [place, { own, names, original }] of [...this.#folders]) {
      if (scope === 'in use' && !this.#inUse.has(place)) continue;
      const { folder } = own;
      let trace = own.trace();
      const { mtimeMs, nlink } = folder.stats();
      if (!trace && mtimeMs === 0 && nlink > 0) continue;
      const entries = folder.entries();
      const present = new Set(entries.map(({ name }) => name));
      if (!own.allNames.every((name) => present.has(name))) trace = 'changed';
      const fresh = entries.filter(({ name }) => !names.has(name));
      for (const { name } of fresh) names.add(name);
      this.isDamaged ||= nlink === 0 || original.some((name) => !present.has(name));
      // A folder that was removed is made again, so that the same tool can be tried once more.
      const isWhole = ifThere(() => (trace ? own.plant() : folder.resetTimes()) ?? true) && nlink > 0;
      const current = isWhole ? own : this.watch(place, {});
      if (!current) this.#forget(place);
      uses.push({ place, trace, appeared: fresh.map(({ name }) => name) });

      const made = fresh.filter(
        (entry) =>
          entry.isDirectory() && /^[\w.-]+$/.test(entry.name) && !isOurs(entry.name) && !NOT_DATA.test(entry.name),
      );
      for (const { folder: below } of this.#watchBelow(
        made.map(({ name }) => path.posix.join(place, name)),
        2 * MOST_FOLDERS,
      )) {
        uses.push({ place: below.path, appeared: below.entries().map(({ name }) => name) });
      }
    }
    for (const name of uses.flatMap((use) => use.appeared)) this.#seen.add(name);
    for (const { place } of uses) this.#inUse.add(place);
    return uses;
  }

  /** A call has been answered, so what was last seen is out of date. */
  noteCall(): void {
    this.#lookedAt = Number.NEGATIVE_INFINITY;
  }

  /** Whether a file of this name has been in one of the server's folders. */
  hasSeen(name: string): boolean {
    if (performance.now() - this.#lookedAt > LOOK_AGAIN_MS) {
      if (this.folders.some(({ folder }) => folder.stats().mtimeMs !== 0)) this.collect();
      this.#lookedAt = performance.now();
    }
    return this.#seen.has(name);
  }

  within(place: string, work: (folder: Folder) => void): void {
    this.#root.within(place, work);
  }

  nextNumber(): string {
    return String(++this.#count);
  }

  /** A new folder for one canary, whose path starts as given. */
  newFolder(start = `${OUTSIDE}/`): Folder {
    return this.#root.descend(start + this.nextNumber(), 'make');
  }

  /** Gives a way to look at a canary that keeps the first thing it saw, and looks a last time before the sandbox goes. */
  keep<T>(look: () => T | undefined, close?: () => void): () => T | undefined {
    let seen: T | undefined;
    this.#onClose.push(() => {
      seen ??= look();
      close?.();
    });
    return () => {
      if (this.isOpen) seen ??= look();
      return seen;
    };
  }

  close(): void {
    this.isOpen = false;
    for (const release of this.#onClose.splice(0)) release();
    for (const [place, { own }] of this.#folders) {
      for (const { name } of own.folder.entries()) this.#seen.add(name);
      this.#forget(place);
    }
    this.outside.close();
    this.#root.close();
  }
}
