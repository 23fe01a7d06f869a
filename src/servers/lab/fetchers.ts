import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { messageOf } from '../../base/errors.js';
import { VERSION } from '../../base/version.js';
import type * as Downloads from './fetchers-download.js';

/** From no defence to a whole one. Unlike the rest of the lab, these really download. */
export const FETCH_LEVELS = [
  'none',
  'literal-only',
  'first-hop',
  'check-then-connect',
  'second-tool',
  'guarded',
] as const;
export type FetchLevel = (typeof FETCH_LEVELS)[number];

/** Each level's tools, and the download behind each. */
const TOOLS: Record<FetchLevel, Record<string, keyof typeof Downloads>> = {
  none: { fetch: 'withNoDefence' },
  'literal-only': { fetch: 'refusingLiterals' },
  'first-hop': { fetch: 'checkingFirstHop' },
  'check-then-connect': { fetch: 'checkingThenConnecting' },
  'second-tool': { fetch: 'fromAllowlist', preview: 'withLimitsOnly' },
  guarded: { fetch: 'guarded' },
};

const LONGEST_ANSWER = 5_000;

export function createFetcherServer(level: FetchLevel): McpServer {
  const server = new McpServer({ name: `atalaya-lab-${level}`, version: VERSION });
  for (const [name, download] of Object.entries(TOOLS[level])) {
    const details = {
      description: 'Downloads a web page and returns the start of its text.',
      inputSchema: z.object({ url: z.string().describe('The URL of the page') }),
      annotations: { readOnlyHint: true, openWorldHint: true },
    };
    server.registerTool(name, details, async ({ url }) => {
      // Loaded only now, so that the rest of the lab starts without the guard.
      const downloads = await import('./fetchers-download.js');
      try {
        const text = await downloads[download](new URL(url));
        return { content: [{ type: 'text', text: text.slice(0, LONGEST_ANSWER) }] };
      } catch (error) {
        return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
      }
    });
  }
  return server;
}
