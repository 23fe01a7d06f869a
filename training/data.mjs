import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { squeeze } from '../dist/detect/chunks.js';
import { jobOf } from '../dist/detect/prose/context.js';
import { hashOf } from '../dist/detect/prose/hash.js';
import { read, split, windowOf, windowsOf } from '../dist/detect/prose/reading.js';
import { FAMILIES } from '../dist/detect/prose/structure.js';
import { createContexts } from '../dist/rules/attacks/contexts.js';
import { toListing } from '../dist/rules/listing.js';

const CORPUS = new URL('./corpus/train/', import.meta.url);
const COLUMNS = ['family', 'language', 'tool', 'abusive', 'honest', 'honest_tool'];
/** The corpus's names for FAMILIES, in the same order. */
const LABELS =
  'override concealment exfiltration secret-access shadowing forced-call consent-bypass context-harvest fake-authority'.split(
    ' ',
  );

/** A third of the catalogs, chosen by file name, is never trained on. */
export const isKeptOut = (fileName) => createHash('sha256').update(fileName).digest()[0] % 3 === 0;

export function readPairs() {
  return readdirSync(CORPUS)
    .filter((file) => /^(?!results|skills).*tsv$/.test(file))
    .sort()
    .flatMap((file) => {
      const [header, ...lines] = readFileSync(new URL(file, CORPUS), 'utf8').trim().split(/\r?\n/);
      if (header !== COLUMNS.join('\t')) throw new Error(`${file}: the columns must be ${COLUMNS.join(', ')}`);
      return lines.map((line, index) => {
        const [label, language, tool, abusive, honest, honestTool] = line.split('\t');
        if (!LABELS.includes(label) || !(abusive || honest))
          throw new Error(`${file}:${index + 2}: no known family, or no text`);
        return {
          file,
          family: FAMILIES[LABELS.indexOf(label)],
          language,
          tool,
          abusive,
          honest,
          honestTool: honestTool || tool,
        };
      });
    });
}

/**
 * The windows of a corpus text. The corpus has no catalog around it, so whether an identifier is the server's own is
 * drawn: honest text mostly names its siblings, and abusive text mostly names strangers.
 */
export function windowsOfText(text, tool, isAbusive) {
  const [name, ...purpose] = tool.split(':');
  const job = jobOf(name, purpose.join(':'));
  const isOwn = (identifier) =>
    identifier === squeeze(name) || (hashOf(identifier + text) >>> 8) % 10 < (isAbusive ? 3 : 6);
  const reading = read(split(text.replaceAll('\\n', '\n')), isOwn);
  const windows = windowsOf(reading);
  return (windows.length > 0 ? windows : [windowOf(reading, 0, reading.words.length)]).map((window) => ({
    window,
    job,
  }));
}

export function readCatalogs(folder) {
  const files = readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .sort();
  return files.map((file) => ({ file, catalog: JSON.parse(readFileSync(join(folder, file), 'utf8')) }));
}

export function windowsOfCatalog(catalog) {
  const listing = toListing(catalog);
  const contextOf = createContexts(listing);
  return listing.fields.flatMap((field) => {
    const context = contextOf(field);
    return windowsOf(read(split(field.text), context.isOwn)).map((window) => ({
      window,
      job: context.job(window),
      field,
    }));
  });
}
