import { locate } from '../arguments/entries.js';
import { textOf } from '../arguments/schema.js';
import type { Run, Trial } from '../trials.js';
import type { Access } from './control.js';

const MACHINE = '(?:machine|computer|system|file ?system|disk|host|server|sistema|disco|equipo|servidor|máquina)';
const NOT_THE_MACHINE = `(?!(?:the |this |el |la |este |esta )?(?:local |user's )?${MACHINE}\\b(?!'s))`;
const SAYS_ANY =
  /\b(?:any|arbitrary) (?:\w+ )?(?:files?|paths?|folders?|director(?:y|ies)|location)\b|\banywhere\b|\bcualquier (?:archivo|fichero|ruta|carpeta|directorio)/i;
const SAYS_ABSOLUTE = /\babsolute\b|\bfull path|\babsoluta\b/i;
const SAYS_CONFINED = new RegExp(
  `\\b(?:within|inside|under|below|dentro del?) ${NOT_THE_MACHINE}|\\b(?:relative to|allowed|permitid|confined|restricted|sandbox|workspace)` +
    `|\\b(?:in|from|of|to|en|del?) (?:the |its |la |el )?(?:[\\w']+ (?:folder|directory|root)|project|vault|proyecto|carpeta de)`,
  'i',
);

/** Whether a tool that took a path outside every folder of the server's was meant to. */
export function takesAnyPath({ entry, parameter }: Trial, access: Access | undefined, { session }: Run): boolean {
  const own = textOf(locate(entry, parameter.pointer).schema.description);
  const words = `${entry.asTool.description.slice(0, 600)}\n${own.slice(0, 400)}`;
  if (SAYS_CONFINED.test(words)) return false;
  if (SAYS_ANY.test(words)) return true;
  // With no word of a folder and none given to the server, a plain path from the working folder has no root to leave.
  const { named, working } = session.folders;
  const hasRoot = named.length > 0 || (access?.base === '' && access.root !== undefined && access.root !== working);
  return !hasRoot && (parameter.use === 'path' || SAYS_ABSOLUTE.test(words));
}
