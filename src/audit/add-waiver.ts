import { applyEdits, modify } from 'jsonc-parser';
import { UsageError } from '../base/errors.js';
import { fileProblem, isMissing, readText } from '../base/read-text.js';
import { writeWhole } from '../base/write-file.js';
import { type Waiver, waiverSchema } from '../model/waiver.js';
import { withFileLock } from '../pins/file-lock.js';
import { readConfigFile } from './config-file.js';

const NEW_CONFIG = '{\n  "waivers": []\n}\n';

const coversSame = (a: Waiver, b: Waiver): boolean =>
  a.fingerprint ? a.fingerprint === b.fingerprint : !b.fingerprint && a.rule === b.rule && a.server === b.server;

/** Adds a waiver to a config file, or renews the one for the same finding. Comments and line ends stay. */
export async function addWaiver(file: string, wanted: unknown): Promise<void> {
  const { data: waiver, error } = waiverSchema.safeParse(wanted);
  if (!waiver) throw new UsageError(error.issues[0]?.message);
  await withFileLock(file, async () => {
    const old = await readText(file).catch((cause) => {
      if (!isMissing(cause)) throw new UsageError(`${file}: ${fileProblem(cause)}`);
    });
    const waivers = old === undefined ? [] : (await readConfigFile({ path: file, trusted: false })).waivers;
    const text = old ?? NEW_CONFIG;
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
    const position = waivers.findIndex((earlier) => coversSame(earlier, waiver));
    // A new one goes first, because an insertion at the end would take over the last line's comment.
    const edits = modify(text, ['waivers', Math.max(position, 0)], waiver, {
      formattingOptions,
      isArrayInsertion: position < 0,
    });
    await writeWhole(file, applyEdits(text, edits));
  });
}
