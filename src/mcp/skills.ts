import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { isObject } from '../base/object.js';
import { valueAt } from '../base/pointer.js';
import { causeOf } from './connect.js';
import type { PageReader } from './pages.js';

export const SKILLS_EXTENSION = 'io.modelcontextprotocol/skills';

const MOST_FILES = 10_000;
const FILES_AT_ONCE = 8;

export interface ServedSkill {
  /** Of its SKILL.md. */
  uri: string;
  name: string;
  /** As `skills/list` gave it. A client may show its front matter without reading any file. */
  entry: unknown;
  /** Its text files, SKILL.md first. A path is relative to the skill's folder. */
  files: { path: string; text: string }[];
}

/** The digest that the entry promises for each of its files, by URI. A generated skill names only its SKILL.md. */
function manifestOf(entry: unknown, uri: string): Map<string, unknown> {
  const resources = valueAt(entry, ['resources']);
  const manifest = new Map<string, unknown>([[uri, undefined]]);
  for (const file of Array.isArray(resources) ? resources : []) {
    if (isObject(file) && typeof file.uri === 'string') manifest.set(file.uri, file.digest);
  }
  return manifest;
}

async function readFile(reader: PageReader, uri: string, digest: unknown, signal: AbortSignal): Promise<string[]> {
  const { contents } = await reader.request('resources/read', { uri }, signal);
  const parts = (Array.isArray(contents) ? contents : [])
    .filter(isObject)
    .flatMap(({ text, blob }) => [
      ...(typeof text === 'string' ? [{ bytes: Buffer.from(text), isText: true }] : []),
      ...(typeof blob === 'string' ? [{ bytes: Buffer.from(blob, 'base64'), isText: false }] : []),
    ]);
  if (parts.length === 0) throw new Error('its answer has no contents');
  for (const { bytes } of parts) reader.spend(bytes.length);
  // A client accepts only the bytes that the digest names, and those may not be the ones that we were given.
  if (digest && !parts.some(({ bytes }) => `sha256:${createHash('sha256').update(bytes).digest('hex')}` === digest)) {
    reader.problems.add(`${uri} does not match the digest that skills/list gives for it`);
  }
  const isRead = ({ bytes, isText }: (typeof parts)[number]): boolean =>
    isText || /\.md$/i.test(uri) || !bytes.includes(0);
  return parts.filter(isRead).map(({ bytes }) => bytes.toString());
}

/** Lists a server's skills and reads their files. A fault goes to `onError`, and what was read is still given. */
export async function readSkills(
  reader: PageReader,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): Promise<ServedSkill[]> {
  const skills: ServedSkill[] = [];
  const limit = pLimit(FILES_AT_ONCE);
  let fileCount = 0;

  async function readSkill(entry: unknown): Promise<void> {
    const [uri, name] = [valueAt(entry, ['uri']), valueAt(entry, ['frontmatter', 'name'])];
    const skill: ServedSkill = { uri: typeof uri === 'string' ? uri : `#${skills.length}`, name: '', entry, files: [] };
    skill.name = typeof name === 'string' && name ? name : skill.uri;
    skills.push(skill);
    if (typeof uri !== 'string') return;
    const manifest = manifestOf(entry, uri);
    fileCount += manifest.size;
    if (fileCount > MOST_FILES) throw new RangeError('its skills have more than the limit of 10,000 files');
    const folder = uri.slice(0, uri.lastIndexOf('/') + 1);
    const reads = [...manifest].map(async ([fileUri, digest]) => {
      const texts = await limit(readFile, reader, fileUri, digest, signal).catch((error) => {
        if (signal.aborted || error instanceof RangeError) throw error;
        onError(`${fileUri} was not read: ${causeOf(error)}`);
        return [];
      });
      const path = fileUri.startsWith(folder) ? fileUri.slice(folder.length) : fileUri;
      return texts.length > 0 ? [{ path, text: texts.join('\n') }] : [];
    });
    skill.files = (await Promise.all(reads)).flat();
  }

  try {
    for await (const entries of reader.newEntries('skills/list', 'skills', signal)) {
      for (const entry of entries) await readSkill(entry);
    }
  } catch (error) {
    limit.clearQueue();
    onError(signal.aborted ? signal.reason : `skills/list: ${causeOf(error)}`);
  }
  return skills;
}
