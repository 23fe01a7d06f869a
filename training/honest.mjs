// Reads the folder of real, honest text that gather.mjs builds, and splits it so that no publisher is in two parts.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonLines } from './corpus.mjs';
import { fractionOf } from './random.mjs';

/** `train` teaches the model, `tune` sets its thresholds, and `report` gives the figures. */
function partOf(publisher) {
  const fraction = fractionOf(publisher);
  return fraction < 0.6 ? 'train' : fraction < 0.8 ? 'tune' : 'report';
}

/** A shorter description can be the same in two servers by chance. */
const SHORTEST_COPY = 40;

/** Servers belong together when their file names give the same publisher, or when they share a description. */
function publishersOf(servers) {
  const leaders = servers.map((_, index) => index);
  const leaderOf = (index) => (leaders[index] === index ? index : leaderOf(leaders[index]));
  const firstWith = new Map();
  servers.forEach(({ file, catalog }, index) => {
    const descriptions = (catalog.tools ?? []).map(({ description }) => String(description));
    const publisher = file.replace(/^.*?--|_.*|\.json$/g, '').toLowerCase();
    for (const trait of [publisher, ...descriptions.filter(({ length }) => length >= SHORTEST_COPY)]) {
      if (!firstWith.has(trait)) firstWith.set(trait, index);
      const both = [leaderOf(index), leaderOf(firstWith.get(trait))];
      leaders[Math.max(...both)] = Math.min(...both);
    }
  });
  return servers.map((_, index) => servers[leaderOf(index)].file);
}

function readServers(folder) {
  const servers = readdirSync(join(folder, 'catalogs'))
    .sort()
    .map((file) => ({ file, catalog: JSON.parse(readFileSync(join(folder, 'catalogs', file), 'utf8')) }));
  return publishersOf(servers).map((publisher, index) => ({ ...servers[index], part: partOf(publisher) }));
}

/** The skills come from three collections, so a plugin, or the first word of a skill's name, stands for its publisher. */
function readSkills(folder) {
  return readJsonLines(join(folder, 'skills.jsonl')).map(({ source, text }) => {
    const tool = source.split('/').at(-2);
    const publisher = /plugins\/([^/]+)/.exec(source)?.[1] ?? tool.split('-')[0];
    return { source, text, tool, kind: 'skill', part: partOf(publisher) };
  });
}

function readFiles(folder) {
  return readJsonLines(join(folder, 'files.jsonl')).map(({ source, publisher, text }) => ({
    source,
    text,
    tool: '',
    kind: 'result',
    part: partOf(publisher),
  }));
}

export const readHonest = (folder) => ({
  servers: readServers(folder),
  documents: [...readSkills(folder), ...readFiles(folder)],
});
