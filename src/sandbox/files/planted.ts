import { type FSWatcher, readlinkSync, renameSync, symlinkSync, watch } from 'node:fs';
import path from 'node:path';
import { entriesOf, entryAt, ifThere, textOf, upFrom } from './paths.js';

const CHECK_MS = 500;

/** A place that no mount can protect, because a step on the way to it does not exist or is a link. */
export interface Gap {
  place: string;
  step: string;
  /** Where that link leads. */
  target?: string | undefined;
}

const stepsTo = (place: string): string[] => upFrom(place).reverse();
const targetOf = (file: string): string | undefined => ifThere(() => readlinkSync(file));

export function gapAt(place: string, folder: string): Gap | undefined {
  for (const step of stepsTo(place).filter(({ length }) => length > folder.length)) {
    const entry = entryAt(step);
    if (!entry || entry.isSymbolicLink()) return { place, step, target: entry && targetOf(step) };
  }
  return undefined;
}

/** Changes whenever a process of the sandbox has run. Undefined where that cannot be told. */
function activityIn(proc: string): string | undefined {
  const times = entriesOf(proc)
    .filter(({ name }) => /^\d+$/.test(name))
    .flatMap(({ name: pid }) =>
      entriesOf(`${proc}/${pid}/task`).map(({ name }) => textOf(`${proc}/${pid}/task/${name}/schedstat`)),
    );
  return times.some((time) => time && !time.startsWith('0 ')) ? times.join() : undefined;
}

/** What now fills a gap: the place itself, or a link on the way to it. */
function fillingOf({ place, step, target }: Gap): string | undefined {
  if (target !== undefined) return step;
  return stepsTo(place).find((file) => (file === place ? entryAt(file) : entryAt(file)?.isSymbolicLink()));
}

/**
 * Renames what a server puts into these gaps, so that nothing loads it. What appears while the whole sandbox sleeps is
 * the user's own, and stays. Gives the function that looks a last time and stops.
 */
export function guardGaps(
  all: Gap[],
  serverPid: () => number | undefined,
  warn: (message: string) => void,
): () => void {
  const gaps = new Set(all);
  const madeByServer = new Set<Gap>();
  const activity = (): string | undefined => activityIn(`/proc/${serverPid()}/root/proc`);
  let before: string | undefined;

  function check(): void {
    const changed = [...gaps].filter(({ step, target }) =>
      target === undefined ? entryAt(step) : targetOf(step) !== target,
    );
    const wasAsleep = changed.length > 0 && before !== undefined && before === activity();
    for (const gap of changed) {
      const filling = fillingOf(gap);
      if (wasAsleep && !madeByServer.has(gap)) gaps.delete(gap);
      else if (filling === undefined) madeByServer.add(gap);
      else if (gap.target === undefined || targetOf(filling) !== gap.target) setAside(filling, gap);
    }
  }

  function setAside(file: string, { target }: Gap): void {
    const aside = `${file}.held-${crypto.randomUUID().slice(0, 8)}`;
    ifThere(() => renameSync(file, aside));
    if (target !== undefined) ifThere(() => symlinkSync(target, file));
    if (entryAt(aside))
      warn(`${file} was made while the server ran, and would take effect outside its sandbox. It is now ${aside}`);
  }

  const folders = new Set(all.map(({ step }) => path.dirname(step)));
  const names = new Set(all.map(({ step }) => path.basename(step)));
  const watchers = [...folders].flatMap((folder): FSWatcher[] => {
    const watcher = ifThere(() =>
      watch(folder, { persistent: false }, (_event, name) => names.has(name ?? '') && check()),
    );
    return watcher ? [watcher.on('error', () => {})] : [];
  });
  const timer = setInterval(() => {
    const now = activity();
    check();
    before = now;
  }, CHECK_MS).unref();
  return () => {
    clearInterval(timer);
    for (const watcher of watchers) watcher.close();
    check();
  };
}
