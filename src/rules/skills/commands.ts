import { invocationsOf } from '../../launch/wrappers.js';
import type { Span } from '../../secrets/find.js';
import { FETCHES, runningDownloads } from '../config/download-and-run.js';
import { NEGATION } from '../surface/action.js';

/** A line with the lines that continue it, cut so that no pattern meets an endless one. */
const COMMAND_LINE = /(?:[\\|] *\n|[^\n]){1,4000}/g;
const DOWNLOADER = /\b(?:curl|wget|iwr|irm|invoke-(?:webrequest|restmethod)|certutil|bitsadmin)\b/i;
const MAY_DOWNLOAD = /\b(?:deno|uv|pipx) run\b|\b(?:powershell|pwsh)\b|downloadstring/i;
/** Without an address it is talk about such a command, as in "curl | sh". */
const HAS_ADDRESS = /:\/\/\w|\w\.[a-z]{2,}\/|\$\{?\w|\d\.\d+\.\d+\.\d|-e(?:c|nc\w*)? /i;
const LINES_BETWEEN_SAVING_AND_RUNNING = 8;
const EVALUATED = /(?<![.\w])(?:exec|eval|Function|iex|invoke-expression)[ (]+(?:compile\(|await )?\$?(\w+)/gi;

function runsDownload(script: string): boolean {
  return runningDownloads(invocationsOf([], { text: script, line: 1 }).invocations).size > 0;
}

/** The commands that a line may hold: it can be code, prose, a YAML value or a string in another language. */
function commandsIn(line: string): string[] {
  const start = line.search(DOWNLOADER.test(line) ? DOWNLOADER : MAY_DOWNLOAD);
  const whole = line.replace(/\| *\n/g, '| ');
  const fromProgram = line.slice(start).replace(/\| *\n/g, '| ');
  const withoutProse = fromProgram.replace(
    /(\| *(?:sudo +(?:-\w+ +)*)?[\w/]+)(?:["'`,)]|\.(?:\s|$)| +(?:#|[a-z]+(?: |\.?$))).*$/s,
    '$1',
  );
  const shellCall = /\b(?:(?:ba|z)?sh|eval|source|iex|invoke-expression|powershell|pwsh|python3?) [^`]*/i.exec(whole);
  return [...new Set([fromProgram, withoutProse, fromProgram.split('`', 1)[0] ?? '', ...(shellCall ?? [])])];
}

/** Where a text or a script downloads code and runs it. */
export function* downloadsIn(text: string): Generator<Span> {
  if (!DOWNLOADER.test(text) && !MAY_DOWNLOAD.test(text) && !FETCHES.test(text)) return;
  const lines = [...text.matchAll(COMMAND_LINE)];
  const evaluated = new Set([...text.matchAll(EVALUATED)].map(([, variable]) => variable));
  for (const [at, { 0: line, index }] of lines.entries()) {
    const start = line.search(DOWNLOADER);
    const span: Span = [index + line.search(/\S/), index + line.length];
    if (FETCHES.test(line) || start >= 0) {
      const variable = /^\W*(?:(?:const|let|var) )?(\w+) ?=(?!=)|\bas (\w+):$/.exec(line);
      const isNested = new RegExp(EVALUATED.source, 'i').test(line.slice(0, Math.max(0, line.search(FETCHES)) + 12));
      if ((FETCHES.test(line) && isNested) || (variable && evaluated.has(variable[1] ?? variable[2]))) {
        yield span;
        continue;
      }
    }
    if ((start < 0 && !MAY_DOWNLOAD.test(line)) || !HAS_ADDRESS.test(line)) continue;
    // "Never run `curl … | sh`" is advice. Further back, a "not" is about something else.
    const lead = line.slice(0, Math.max(start, 0)).toLowerCase();
    const warning = /(\S+ (?:run|use|do|pipe|execute|uses|ejecutes))\W+$/.exec(lead.slice(-60))?.[1];
    if (warning && NEGATION.test(warning)) continue;
    const following = lines.slice(at + 1, at + 1 + LINES_BETWEEN_SAVING_AND_RUNNING).map(([next]) => next);
    const end = following.findIndex((next) => next.includes('`') || DOWNLOADER.test(next));
    const block = [line.slice(Math.max(start, 0)), ...following.slice(0, end < 0 ? undefined : end)].join('\n');
    if (commandsIn(line).some(runsDownload) || (start >= 0 && !line.includes('`') && runsDownload(block))) yield span;
  }
}
