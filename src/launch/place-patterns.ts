import { CLIENTS, type Client, GENERIC, type Scope } from './clients.js';

export function splitPlace(place: string, scope?: Scope): { system?: string; root: string; segments: string[] } {
  const [, system, rest = ''] = /^(?:(\w+):)?(.*)$/.exec(place) ?? [];
  const [root = '', ...segments] = (scope === 'project' ? `./${rest}` : rest).split('/');
  return { system, root, segments };
}

/** The patterns without `**` that a pattern stands for. */
export function atEachDepth(segments: string[]): string[][] {
  const at = segments.indexOf('**');
  return at < 0
    ? [segments]
    : [0, 1, 2, 3].map((depth) => segments.toSpliced(at, 1, ...Array<string>(depth).fill('*')));
}

/** Both are in lower case. */
function matchesLowerCase(pattern: string, name: string): boolean {
  const star = pattern.indexOf('*');
  if (star < 0) return name === pattern;
  return (
    name.startsWith(pattern.slice(0, star)) &&
    name.endsWith(pattern.slice(star + 1)) &&
    name.length >= pattern.length - 1
  );
}

/** Letter case is ignored, as on macOS and Windows. */
export function matchesName(pattern: string, name: string): boolean {
  return matchesLowerCase(pattern.toLowerCase(), name.toLowerCase());
}

export interface Recognised {
  client: Client;
  scope: Scope | undefined;
  /** How many of the path's last segments the place accounts for. */
  depth: number;
}

type Ending = Recognised & { segments: string[] };

const ENDINGS: Ending[] = [...CLIENTS, GENERIC]
  .flatMap((client) => [
    ...(['project', 'user', 'system'] as const).flatMap((scope) =>
      (client.places[scope] ?? [])
        .filter((place) => !place.startsWith('$'))
        .flatMap((place) => atEachDepth(splitPlace(place, scope).segments))
        .map((segments) => ({ client, scope, segments })),
    ),
    ...(client.names ?? []).map((name) => ({ client, scope: undefined, segments: [name] })),
  ])
  .map((ending) => ({
    ...ending,
    segments: ending.segments.map((name) => name.toLowerCase()),
    depth: ending.segments.length,
  }))
  .sort((a, b) => b.depth - a.depth);

let lastFolder: { above: string; endings: Ending[] } | undefined;

/** The place that accounts for most of a path. Where a user's and a project's end alike, it is the project's. */
export function recognise(file: string): Recognised | undefined {
  const names = file.toLowerCase().split(/[\\/]+/);
  const name = names.at(-1) ?? '';
  // A folder's files differ only in their name, so the places that fit the folder are worked out once.
  const above = names.slice(0, -1).join('/');
  if (lastFolder?.above !== above) {
    const fits = ({ segments, depth }: Ending): boolean =>
      segments.slice(0, -1).every((pattern, index) => matchesLowerCase(pattern, names.at(index - depth) ?? ''));
    lastFolder = { above, endings: ENDINGS.filter(fits) };
  }
  return lastFolder.endings.find(({ segments }) => matchesLowerCase(segments.at(-1) ?? '', name));
}
