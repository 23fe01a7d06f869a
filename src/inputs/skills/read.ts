import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { isObject } from '../../base/object.js';
import { decodeText, fileProblem, readText } from '../../base/read-text.js';
import { clip } from '../../base/reveal.js';
import type { ServedSkill } from '../../mcp/skills.js';
import type { Catalog } from '../../model/catalog.js';
import { frontMatterOf, parseFrontMatter } from '../clients/syntax/front-matter.js';
import { member } from '../clients/syntax/node.js';

export interface SkillFile {
  /** Relative to the skill's folder, with forward slashes. */
  path: string;
  /** With `\n` for line ends. Of a binary file, its hash, so that a pin covers it too. */
  text: string;
}

export interface Skill {
  name: string;
  /** The path or URI of its SKILL.md. */
  source: string;
  /** As a client reads it from the front matter, where escapes may spell what the file's text does not show. */
  description: string;
  /** SKILL.md comes first. */
  files: SkillFile[];
  /** What was not read, which must not pass for clean. */
  problems: string[];
  /** For the report: the folders that are left out by design. */
  notes?: string[];
}

const MOST_FILES = 2_000;
const MOST_BYTES = 64 * 1024 * 1024;
export const MOST_TEXT = 8 * 1024 * 1024;
const LONGEST_FRONT_MATTER = 64 * 1024;
/** Installed packages, and our own files: a lock that pinned itself would never match. They are read only when named. */
const LEFT_OUT = /^(node_modules|\.git|\.?venv|__pycache__|\.DS_Store|atalaya\.lock|atalaya\.config\.json)$/;
const NAMES_LEFT_OUT =
  /(?:node_modules|\.git|\.?venv|__pycache__)\/[\w@./-]{1,200}\w|\.DS_Store|atalaya\.lock|atalaya\.config\.json/g;
const TEXT_FILE = /\.(md|mdx|txt|sh|bash|zsh|ps1|bat|cmd|py|[cm]?[jt]s|rb|pl|json|ya?ml)$/i;

export function isSkillFile(file: string): boolean {
  return path.basename(file).toLowerCase() === 'skill.md';
}

function toSkill(source: string, files: SkillFile[], problems: string[], givenName?: string): Skill {
  const skill = {
    name: givenName ?? path.basename(path.dirname(path.resolve(source))),
    source,
    description: '',
    files: files.map((file) => ({ ...file, text: file.text.replace(/\r\n?/g, '\n') })),
    problems,
  };
  try {
    const yaml = frontMatterOf(skill.files[0]?.text ?? '').slice(0, LONGEST_FRONT_MATTER);
    const root = parseFrontMatter(yaml, /name|description/);
    const name = givenName ?? clip(member(root, 'name')?.text || skill.name, 200);
    return { ...skill, name, description: member(root, 'description')?.text ?? '' };
  } catch {
    // Front matter that is no YAML is still judged, as text.
    return skill;
  }
}

/** A stray byte in a script does not make it a binary file, and a model would still read the rest. */
function textOf(name: string, bytes: Buffer): string {
  let text: string;
  try {
    text = decodeText(bytes);
  } catch {
    text = bytes.toString();
  }
  const oddShare = text.replace(/[^\0\ufffd]+/g, '').length / (text.length + 1);
  const isText = oddShare < 0.05 || TEXT_FILE.test(name) || text.startsWith('#!');
  return isText ? text : `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
}

function bundledFiles(main: string, instructions: string, problems: string[], leftOut: string[]): SkillFile[] {
  const root = realpathSync(path.dirname(main));
  const files = new Map<string, string>();
  const spent = { files: 0, bytes: 0, text: instructions.length };

  function visit(relative: string, isLink: boolean): void {
    const real = realpathSync(path.join(root, relative));
    if (!path.join(real, path.sep).startsWith(path.join(root, path.sep)))
      throw new Error('it is a link that leaves the skill');
    const stats = statSync(real);
    if (stats.isDirectory()) {
      // The folder that a link points to is read under its own name.
      const entries = isLink ? [] : readdirSync(real, { withFileTypes: true });
      for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const below = path.posix.join(relative, entry.name);
        if (!LEFT_OUT.test(entry.name) || (relative !== '.' && entry.name.startsWith('atalaya')))
          tryToVisit(below, entry.isSymbolicLink());
        else if (!entry.isFile()) leftOut.push(below);
      }
      return;
    }
    if (!stats.isFile()) throw new Error('it is not a regular file');
    spent.bytes += stats.size;
    if (++spent.files > MOST_FILES || spent.bytes > MOST_BYTES) throw new RangeError('2,000 files or 64 MiB');
    const text = textOf(relative, readFileSync(real));
    spent.text += text.length;
    if (spent.text > MOST_TEXT) throw new RangeError('8 MiB of text');
    files.set(relative, text);
  }

  function tryToVisit(relative: string, isLink: boolean): void {
    try {
      if (relative !== path.basename(main)) visit(relative, isLink);
    } catch (error) {
      if (error instanceof RangeError) throw error;
      problems.push(`${clip(relative, 200)} was not read: ${fileProblem(error)}`);
    }
  }

  try {
    tryToVisit('.', false);
    for (const [named] of [instructions, ...files.values()].join('\n').matchAll(NAMES_LEFT_OUT)) {
      const isThere = !named.includes('..') && statSync(path.join(root, named), { throwIfNoEntry: false })?.isFile();
      if (isThere && !files.has(named)) tryToVisit(named, true);
    }
  } catch (error) {
    problems.push(
      error instanceof RangeError ? `only part was read: the limit is ${error.message}` : fileProblem(error),
    );
  }
  return [...files].map(([relative, text]) => ({ path: relative, text }));
}

/** A SKILL.md and the files in its folder, or only `text` when that is given. Nothing in it is run. */
export async function readSkill(file: string, text?: string): Promise<Skill> {
  const instructions = text ?? (await readText(file));
  if (instructions.length > MOST_TEXT) throw new Error('it is larger than 8 MiB, the limit for a skill');
  const problems: string[] = [];
  const leftOut: string[] = [];
  const bundled = text === undefined ? bundledFiles(file, instructions, problems, leftOut) : [];
  const skill = toSkill(file, [{ path: path.basename(file), text: instructions }, ...bundled], problems);
  if (leftOut.length === 0) return skill;
  return { ...skill, notes: [`not read, but for the files that the skill names: ${clip(leftOut.join(', '), 2_000)}`] };
}

/** An agent's or a command's Markdown file has the form of a SKILL.md. */
export function skillOfText(file: string, text: string): Skill {
  return toSkill(file, [{ path: path.basename(file), text }], []);
}

/** A client may show what `skills/list` says of a skill without reading any file, so that is judged too. */
export function servedSkill({ uri, name, entry, files }: ServedSkill): Skill {
  const listed = { path: 'skills-list.json', text: JSON.stringify(entry, null, 1) ?? '' };
  return toSkill(uri, [...(files.length > 0 ? files : [{ path: 'SKILL.md', text: '' }]), listed], [], name);
}

/** What a report keeps of a skill, and what a lock pins. */
export function catalogOfSkill({ files: [main, ...bundled] }: Skill): Catalog {
  const files = Object.fromEntries(bundled.map((file) => [file.path, file.text]));
  return { instructions: main?.text ?? '', ...(bundled.length > 0 && { files }) };
}

/** Anything else that a saved report holds there is judged as one more file, so that it cannot hide by its shape. */
export function skillOfCatalog(
  name: string,
  source: string,
  { instructions = '', files = {}, ...rest }: Catalog,
): Skill {
  const parts: [string, unknown][] = [
    ['SKILL.md', instructions],
    ...Object.entries(isObject(files) ? files : { files }),
    ...Object.entries(rest),
  ];
  const textOfPart = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value, null, 1));
  return toSkill(
    source,
    parts.map(([file, value]) => ({ path: file, text: textOfPart(value) })),
    [],
    name,
  );
}
