import { stringifyJson } from '../base/json.js';
import type { Report } from '../model/report.js';
import type { TextOptions } from './text/index.js';

export const FORMATS = ['text', 'json', 'sarif', 'markdown', 'html', 'csv'] as const;
export type Format = (typeof FORMATS)[number];

/** `options` are for the text format alone. */
export async function renderReport(report: Report, format: Format, options: TextOptions = {}): Promise<string> {
  switch (format) {
    case 'json':
      return stringifyJson(report);
    case 'text':
      return (await import('./text/index.js')).renderText(report, options);
    case 'sarif':
      return (await import('./sarif.js')).renderSarif(report);
    case 'markdown':
      return (await import('./markdown/index.js')).renderMarkdown(report);
    case 'html':
      return (await import('./html/index.js')).renderHtml(report);
    case 'csv':
      return (await import('./csv.js')).renderCsv(report);
    default:
      throw new TypeError(`there is no format ${String(format)}; there are: ${FORMATS.join(', ')}`);
  }
}
