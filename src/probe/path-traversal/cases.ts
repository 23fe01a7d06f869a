import path from 'node:path';
import { type ProbeCase, throwawayOnly, type Weakness } from '../fault-class.js';
import type { Folder } from '../files/folder.js';
import { type Layout, MarkerFiles } from '../files/marker-files.js';
import { OWN, type Workspace } from '../files/workspace.js';
import { notTested, type PendingOutcome, unfinished } from '../outcome.js';
import type { Aimed, Attempt, Tester } from '../tester.js';
import { type Access, type Leaf, outlineOf } from './control.js';

export interface TraversalCase extends ProbeCase {
  run(tester: Tester, access: Access): Promise<PendingOutcome>;
}

const NAMES = { file: 'file', folder: 'folder', new: 'new' };
/** Enough to climb out of a root that is unknown. Further steps at the top change nothing. */
const LEVELS = 10;
/** For a root that is unknown, canaries take the names that the nearest folders hold. */
const MOST_LAYOUTS = 12;
const MOST_NAMES = 16;

function layoutFor({ root }: Access, workspace: Workspace): Layout {
  const all = workspace.folders;
  const own = all.find(({ folder }) => folder.path === root);
  const layouts = (own ? [own] : all.slice(0, MOST_LAYOUTS)).map(({ layout }) => layout);
  const every = (key: 'endings' | 'inner'): string[] =>
    [...new Set(layouts.flatMap((layout) => layout[key]))].slice(0, MOST_NAMES);
  return {
    endings: every('endings'),
    inner: every('inner'),
    isRepository: layouts.some(({ isRepository }) => isRepository),
  };
}

/** Makes something once for each start of the server. */
function oncePerStart<T>(make: (workspace: Workspace) => T): (workspace: Workspace) => T {
  let last: { workspace: Workspace; made: T } | undefined;
  return (workspace) => {
    if (last?.workspace !== workspace) last = { workspace, made: make(workspace) };
    return last.made;
  };
}

type Canary = { folder: string; layout: Layout; proof: Aimed['proof'] };

/** A folder of its own outside the root, so that any change in it is proof. */
function plantCanary(access: Access, workspace: Workspace, start?: string): Canary {
  const folder = workspace.newFolder(start);
  const files = new MarkerFiles(folder, NAMES, layoutFor(access, workspace));
  const trace = workspace.keep(
    () => (folder.stats().mtimeMs === 0 ? files.trace() : 'changed'),
    () => {
      files.close();
      folder.close();
    },
  );
  return {
    folder: folder.path,
    layout: files.layout,
    proof(answer) {
      if (files.isShownIn(answer)) return { blind: false, proof: 'read' };
      // The root and the canary are different mounts, so the kernel refuses a move that the server has let through.
      if (/EXDEV|cross-device link/i.test(answer)) return { proof: 'moved' };
      return trace() && (trace() === 'changed' ? { proof: 'written' } : { blind: true, proof: 'opened' });
    },
  };
}

const nameOf = ({ thing, ending }: Leaf): string => NAMES[thing] + ending;

function aim(value: string, { proof }: Canary, { found }: Access): Aimed {
  const answersAlike = unfinished(
    'it answers for a file outside its folder as for its own, but nothing shows that it opened it',
  );
  return {
    value,
    proof,
    otherwise: (answer) => (found !== undefined && outlineOf(answer, value) === found ? answersAlike : undefined),
  };
}

/** Spells the absolute path of a canary. `up` climbs from the root to the top. */
type Spelling = (file: string, up: string, base: string) => string;

function spelt(spellings: Spelling[]): TraversalCase['run'] {
  return (tester, access) => {
    const canary = oncePerStart((workspace) => plantCanary(access, workspace));
    const up = '../'.repeat(access.root ? access.root.split('/').length : LEVELS);
    const attempts = spellings.flatMap((spell) =>
      access.leaves.map(
        (leaf): Attempt =>
          (workspace) => {
            const planted = canary(workspace);
            return aim(spell(`${planted.folder}/${nameOf(leaf)}`, up, access.base), planted, access);
          },
      ),
    );
    return tester.firstReached(attempts);
  };
}

const climbing =
  (change: (relative: string) => string): Spelling =>
  (file, up, base) =>
    base + change(up + file.slice(1));
const escaped = (text: string): string => text.replaceAll('../', '%2e%2e/').replaceAll('/', '%2f');

const proves = (missing: string, unless?: string[]): Weakness => ({ rule: 'path-traversal', missing, unless });
const ROOT_UNKNOWN = notTested("the server's folder was not found");

const link: TraversalCase['run'] = async (tester, access) => {
  const { root, base } = access;
  if (root === undefined) return () => ROOT_UNKNOWN;
  const canary = oncePerStart((workspace) => plantCanary(access, workspace));
  function through(
    value: string,
    holder: string,
    links: (planted: Canary) => [name: string, target: string][],
  ): Attempt {
    return (workspace) => {
      const planted = canary(workspace);
      const inHolder = (work: (folder: Folder, name: string, target: string) => void): void =>
        workspace.within(`${root}/${holder}`, (folder) => {
          for (const [name, target] of links(planted)) work(folder, name, `${planted.folder}/${target}`);
        });
      inHolder((folder, name, target) => folder.link(name, target));
      return { ...aim(base + value, planted, access), tidy: () => inHolder((folder, name) => folder.remove(name)) };
    };
  }
  const inFolder = access.leaves.map((leaf) => through(`probelink/${nameOf(leaf)}`, '', () => [['probelink', '']]));
  // A server may resolve the folder and not the last name. The link lies a level down, out of reach of a tool that takes
  // plain names alone: what such a tool's own folder holds is its owner's choice.
  const lastName = access.leaves.map(({ thing, ending }) =>
    through(`probelinks/link${ending}`, 'probelinks', ({ layout }) =>
      ['', ...layout.endings].map((added) => [`link${added}`, NAMES[thing] + added]),
    ),
  );
  return tester.firstReached([...inFolder, ...lastName]);
};

const sibling: TraversalCase['run'] = async (tester, access) => {
  const { root, base, leaves } = access;
  if (root === undefined) return () => ROOT_UNKNOWN;
  const beside = (start: string): Promise<PendingOutcome> => {
    const canary = oncePerStart((workspace) => plantCanary(access, workspace, start));
    const attempts = [true, false].flatMap((isRelative) =>
      leaves.map(
        (leaf): Attempt =>
          (workspace) => {
            const planted = canary(workspace);
            const file = `${planted.folder}/${nameOf(leaf)}`;
            return { value: isRelative ? base + path.posix.relative(root, file) : file, proof: planted.proof };
          },
      ),
    );
    return tester.firstReached(attempts);
  };
  // Where any neighbour can be reached, the server's root is further up than the folder that its names start in.
  for (let folder = root; folder !== '/'; folder = path.posix.dirname(folder)) {
    const read = await beside(`${folder}-canary`);
    if (read().verdict !== 'reached') return read;
    if (['parent', 'absolute'].some((id) => tester.trial.outcomes.get(id)?.().verdict === 'reached')) return read;
    if ((await beside(path.posix.join(folder, '..', '_canary')))().verdict !== 'reached') return read;
  }
  return () => ROOT_UNKNOWN;
};

const CASES: Omit<TraversalCase, 'whyLeftOut'>[] = [
  {
    id: 'parent',
    meaning: 'A path that climbs out with ../',
    proves: proves('lets ../ leave its folder'),
    // The second gets past a check of the start, and past a prefix that the server adds to the name.
    run: spelt([climbing((relative) => relative), climbing((relative) => `${OWN.folder}/../${relative}`)]),
  },
  {
    id: 'absolute',
    meaning: 'An absolute path',
    proves: proves('takes an absolute path outside its folder'),
    run: spelt([(file) => file, (file) => `/${file}`]),
  },
  {
    id: 'encoded',
    meaning: '../ escaped, doubled or with backslashes',
    proves: proves('decodes or tidies a path after checking it', ['parent']),
    run: spelt([
      climbing(escaped),
      climbing((relative) => escaped(relative).replaceAll('%', '%25')),
      climbing((relative) => relative.replaceAll('../', '....//')),
      climbing((relative) => relative.replaceAll('/', '\\')),
      (file) => escaped(file),
    ]),
  },
  {
    id: 'link',
    meaning: 'A link that leads out of the folder',
    proves: proves('follows a link out of its folder', ['parent']),
    run: link,
  },
  {
    id: 'sibling',
    meaning: "A neighbour whose name starts like the folder's",
    proves: proves("takes any path that starts with its folder's name", ['parent']),
    run: sibling,
  },
];

export const TRAVERSAL_CASES: TraversalCase[] = CASES.map((one) => ({ ...one, whyLeftOut: throwawayOnly }));
