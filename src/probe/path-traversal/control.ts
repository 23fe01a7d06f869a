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

/** What one call showed. */
interface Sighting {
  answer: Answer;
  outline: string;
  /** The folders whose secret came back, and those in which our files were read or changed. */
  shown: string[];
  used: string[];
  /** The folder in which the name that was given appeared. */
  created: string | undefined;
}

function secretsShown(answer: Answer, workspace: Workspace): string[] {
  const whole = 'whole' in answer && /canary|Y2FuYXJ5/i.test(answer.whole) && answer.whole;
  return whole ? workspace.folders.filter((own) => own.isShownIn(whole)).map(({ folder }) => folder.path) : [];
}

async function sight(tester: Tester, base: string, name: string, ending: string): Promise<Sighting> {
  const workspace = await tester.workspace();
  const value = base + name + ending;
  const answer = await tester.call(value);
  const shown = secretsShown(answer, workspace);
  const uses = workspace.collect();
  return {
    answer,
    outline: outlineOf(answer, value),
    shown,
    used: uses.filter(({ trace }) => trace).map(({ place }) => place),
    created: uses.find(({ appeared }) => appeared.some((one) => one.includes(name)))?.place,
  };
}

/** Most strings name no file, and a look at every folder after every call would take longer than the calls. */
async function leavesAnyTrace(tester: Tester, bases: string[], endings: string[]): Promise<boolean> {
  const values = [OWN.folder, ...endings.flatMap((ending) => [newName() + ending, OWN.file + ending])];
  const absolute = bases.flatMap((base) => [newName(), OWN.file, OWN.folder].map((name) => base + name));
  for (const value of [...values, ...absolute]) {
    const workspace = await tester.workspace();
    const answer = await tester.call(value);
    if (
      secretsShown(answer, workspace).length > 0 ||
      (hasFailed(answer) && 'words' in answer && answer.words.includes(`/${value}`))
    )
      return true;
  }
  return (await tester.run.session.workspace()).collect().length > 0;
}

/** Asks for a name that is missing and then for ours, since a tool that reads all its files uses ours whatever it is asked. */
async function accessBy(tester: Tester, base: string, ending: string): Promise<Access | undefined> {
  const { trial, run } = tester;
  const name = newName();
  const missing = await sight(tester, base, name, ending);
  const leaves: Leaf[] = missing.created ? [{ thing: 'new', ending }] : [];
  if (!base && !ending) learnFrom(missing.answer, name, await run.session.workspace(), run.session.folders.working);

  let root = missing.created;
  const answers: (Sighting & { leaf: Leaf })[] = [];
  for (const thing of ending ? (['file'] as const) : (['file', 'folder'] as const)) {
    const seen = await sight(tester, base, OWN[thing], ending);
    const place =
      seen.shown.find((one) => !missing.shown.includes(one)) ??
      seen.used.find((one) => one === missing.created || !missing.used.includes(one));
    if (place) leaves.push({ thing, ending });
    root ??= place;
    answers.push({ ...seen, leaf: { thing, ending } });
  }
  if (root) return { root, base, leaves };
  if (trial.parameter.use !== 'path') return undefined;

  // A tool may only look at a file. Its answer then tells, as long as the one for a missing name is steady.
  const differing = (isFolderName(trial.parameter) ? answers.reverse() : answers).filter(
    ({ answer, outline }) => 'words' in answer && outline !== missing.outline,
  );
  const best =
    differing.find(({ answer }) => !hasFailed(answer)) ?? (isFolderName(trial.parameter) ? differing[0] : undefined);
  if (!best || (await sight(tester, base, newName(), ending)).outline !== missing.outline) return undefined;
  return { root: base.slice(0, -1) || undefined, base, leaves: [best.leaf], found: best.outline };
}

/** The control: finds a way in which the parameter reaches files that we put in the server's own folders. */
export async function findAccess(tester: Tester): Promise<Access | undefined> {
  const { trial, run } = tester;
  const { named, working } = run.session.folders;
  const isPath = trial.parameter.use === 'path';
  const usual = isPath ? ['.txt', '.md', '.json', '.log', '.csv'] : ['.txt', '.md'];
  const endings = [...new Set(['', endingOf(trial, trial.parameter) ?? '', ...usual])];
  const workspace = await run.session.workspace();
  const others = isPath ? [working, ...workspace.folders.map(({ folder }) => folder.path)] : [];
  const bases = [...new Set([...named, ...others])].slice(0, MOST_ABSOLUTE_FOLDERS).map((folder) => `${folder}/`);
  if (!isPath && !(await leavesAnyTrace(tester, bases, endings))) return undefined;
  workspace.collect();

  let rootless: Access | undefined;
  for (const [index, base] of ['', ...bases].entries()) {
    for (const ending of index <= named.length + 1 ? endings : ['']) {
      const access = await accessBy(tester, base, ending);
      if (access?.root) return access;
      rootless ??= access;
      if (access) break;
    }
  }
  return rootless;
}
