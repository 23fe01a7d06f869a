import { stringifyJson } from '../base/json.js';
import type { Report } from '../model/report.js';
import type { TextOptions } from './text/index.js';

type Render = (report: Report, options: TextOptions) => string;

export interface FormatEntry {
  /** For the export menu. */
  label: string;
  extension: string;
  purpose: string;
  /** Loaded on use, to keep start-up short. */
  load(): Promise<Render>;
}

function entry(label: string, extension: string, purpose: string, load: FormatEntry['load']): FormatEntry {
  return { label, extension, purpose, load };
}

/** Every format. The CLI, the library, the UI's API and its export menu all read this list. */
export const REGISTRY = {
  text: entry('Text', 'txt', 'As in the terminal', async () => (await import('./text/index.js')).renderText),
  json: entry('JSON', 'json', 'The whole report', async () => stringifyJson),
  sarif: entry('SARIF', 'sarif', 'For code scanning', async () => (await import('./sarif.js')).renderSarif),
  markdown: entry('Markdown', 'md', 'For a ticket', async () => (await import('./markdown/index.js')).renderMarkdown),
  html: entry('HTML', 'html', 'One page to send or print', async () => (await import('./html/index.js')).renderHtml),
  csv: entry('CSV', 'csv', 'One row for each finding', async () => (await import('./csv.js')).renderCsv),
};

export type Format = keyof typeof REGISTRY;
export const FORMATS = Object.keys(REGISTRY) as Format[];

/** `options` are for the text format alone. */
export async function renderReport(report: Report, format: Format, options: TextOptions = {}): Promise<string> {
  if (!FORMATS.includes(format)) throw new TypeError(`there is no format ${format}; there are: ${FORMATS.join(', ')}`);
  const render = await REGISTRY[format].load();
  return render(report, options);
}
