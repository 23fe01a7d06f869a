import { realpathSync } from 'node:fs';
import path from 'node:path';
import { clientPlaces, type Machine } from '../../launch/client-places.js';
import { namesIn } from '../clients/places.js';
import { installedPlugins } from '../clients/plugins.js';
import { isSkillFile } from './read.js';

const DEEPEST_SKILL = 5;

/** The skills in the clients' own folders and in their plugins. One that several clients link to is given once. */
export function discoverSkills(machine: Machine = {}): { path: string }[] {
  const seen = new Set<string>();

  function skillsBelow(folder: string, depth: number): string[] {
    const [files, folders] = [namesIn(folder, 'files'), namesIn(folder, 'folders')];
    if (files.length + folders.length === 0 || seen.size === seen.add(realpathSync(folder)).size) return [];
    const own = files.filter(isSkillFile).map((name) => path.join(folder, name));
    // Whatever lies below a skill is read as part of it.
    if (own.length > 0 || depth === DEEPEST_SKILL) return own;
    return folders.flatMap((name) => skillsBelow(path.join(folder, name), depth + 1));
  }

  const places = clientPlaces(machine).filter(({ holds }) => holds === 'skills');
  return [
    ...places.map(({ folder, segments }) => path.join(folder, ...segments)),
    ...installedPlugins(machine).map(({ folder }) => folder),
  ].flatMap((folder) => skillsBelow(folder, 0).map((file) => ({ path: file })));
}
