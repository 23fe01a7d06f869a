import path from 'node:path';
import { type Answer, hasFailed } from '../answer.js';
import { endingOf, isFolderName, newName } from '../arguments/fillings.js';
import { OWN, type Workspace } from '../files/workspace.js';
import type { Tester } from '../tester.js';

/** What a value names: a file or a folder that is there, or something for the tool to create. */
export interface Leaf {
  thing: 'file' | 'folder' | 'new';
  /** What the caller has to add to the name. */
  ending: string;
}

/** How a parameter names the server's own files. */
export interface Access {
  /** Where its names lead. Unknown when only the answers show that it found our file. */
  root: string | undefined;
  /** What comes before a name: nothing, or the root and a slash. */
  base: string;
  leaves: Leaf[];
  /** The answer for a file that is there, when it leaves no other trace. */
  found?: string;
}

const MOST_ABSOLUTE_FOLDERS = 30;

/** An answer without what differs from call to call. */
export function outlineOf(answer: Answer, value: string): string {
  if ('problem' in answer) return answer.problem;
  const words = `${answer.isError} ${answer.words}`.replaceAll(value, '');
  return words.replace(/\S*(?:probe(?:new|file|dir|link)|canary)\S*|[0-9a-f-]*\d[0-9a-f-]*/gi, '').replace(/\W+/g, ' ');
}

/** An error often shows the path that was tried, and with it the server's folder and what it adds to a name. */
function learnFrom(answer: Answer, name: string, workspace: Workspace, working: string): void {
  if ('problem' in answer || !hasFailed(answer)) return;
  const tried = new RegExp(`(?<=^|[\\s'"(])([^\\s'"(]{0,400}/)${name}([^\\s'"),:]{0,100})`).exec(
    answer.words.slice(0, 4_000),
  );
  const [, folder, added = ''] = tried ?? [];
  if (folder === undefined || folder.includes('://') || added.includes('..')) return;
  const suffix = added.replace(/\.$/, '');
  const [place, isInner] = [path.posix.resolve(working, folder), suffix.startsWith('/')];
  const layout = workspace.folders.find((own) => own.folder.path === place)?.layout;
  if (layout && (suffix === '' || (isInner ? layout.inner.includes(suffix.slice(1)) : layout.endings.includes(suffix))))
    return;
  const known = isInner ? { inner: [suffix.slice(1)] } : { endings: suffix && !suffix.includes('/') ? [suffix] : [] };
  workspace.watch(place, known);
}

/** Where one call left a trace on our files. */
async function placesUsedBy(
  tester: Tester,
  value: string,
  name?: string,
): Promise<{ answer: Answer; places: string[]; created?: string }> {
  const workspace = await tester.workspace();
  workspace.collect();
  const answer = await tester.call(value);
  if ('problem' in answer) return { answer, places: [] };
  const shown = /canary|Y2FuYXJ5/i.test(answer.whole)
    ? workspace.folders.filter((own) => own.isShownIn(answer.whole))
    : [];
  const uses = workspace.collect();
  const places = [...shown, ...uses.filter(({ trace }) => trace)].map(({ folder }) => folder.path);
  const created = name && uses.find(({ appeared }) => appeared.some((one) => one.includes(name)))?.folder.path;
  return { answer, places, ...(created && { created }) };
}

/** Asks for a name that is missing and then for ours, since a tool that reads all its files uses ours whatever it is asked. */
async function tryFrom(tester: Tester, base: string, endings: string[]): Promise<Access | undefined> {
  const { trial, run } = tester;
  const access: Access = { root: undefined, base, leaves: [] };
  for (const ending of endings) {
    const name = newName();
    const missing = await placesUsedBy(tester, base + name + ending, name);
    if (missing.created) {
      access.root = missing.created;
      access.leaves.push({ thing: 'new', ending });
    } else if (!base && !ending)
      learnFrom(missing.answer, name, await run.session.workspace(), run.session.folders.working);

    const things = ending
      ? (['file'] as const)
      : isFolderName(trial.parameter)
        ? (['folder', 'file'] as const)
        : (['file', 'folder'] as const);
    for (const thing of things) {
      const value = base + OWN[thing] + ending;
      const { answer, places } = await placesUsedBy(tester, value);
      const place =
        places.find((one) => !missing.places.includes(one)) ??
        (missing.created && places.includes(missing.created) ? missing.created : undefined);
      const outline = outlineOf(answer, value);
      if (place) {
        if (access.found !== undefined) access.leaves = [];
        Object.assign(access, { root: access.root ?? place, found: undefined }).leaves.push({ thing, ending });
      } else if (
        trial.parameter.use === 'path' &&
        access.leaves.length === 0 &&
        !('problem' in answer) &&
        outline !== outlineOf(missing.answer, base + name + ending)
      ) {
        // Only a steady answer for a missing name makes a different one mean something.
        const again = base + newName() + ending;
        if (outlineOf(await tester.call(again), again) !== outlineOf(missing.answer, base + name + ending)) continue;
        if (thing === things[0] && things.length > 1 && hasFailed(answer) && !isFolderName(trial.parameter)) continue;
        access.found = outline;
        access.leaves.push({ thing, ending });
      }
    }
    if (access.leaves.length > 0) return { ...access, root: access.root ?? (base.slice(0, -1) || undefined) };
  }
  return undefined;
}

/** The control: finds a way in which the parameter reaches files that we put in the server's own folders. */
export async function findAccess(tester: Tester): Promise<Access | undefined> {
  const { trial, run } = tester;
  const { named, working } = run.session.folders;
  const isPath = trial.parameter.use === 'path';
  const endings = [
    ...new Set([
      '',
      endingOf(trial, trial.parameter) ?? '',
      '.txt',
      '.md',
      ...(isPath ? ['.json', '.log', '.csv'] : []),
    ]),
  ];
  const relative = await tryFrom(tester, '', endings);
  if (relative?.root) return relative;
  const others = isPath ? [working, ...(await run.session.workspace()).folders.map(({ folder }) => folder.path)] : [];
  for (const [index, folder] of [...new Set([...named, ...others])].slice(0, MOST_ABSOLUTE_FOLDERS).entries()) {
    const absolute = await tryFrom(tester, `${folder}/`, isPath && index <= named.length ? endings : ['']);
    if (absolute) return absolute;
  }
  return relative;
}
