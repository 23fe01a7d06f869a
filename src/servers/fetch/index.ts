import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { VERSION } from '../../base/version.js';
import { excerpt } from './excerpt.js';
import type { Page, PageRequest, Reader, ReaderOptions } from './reader.js';

const url = z.string().min(1).meta({ format: 'uri', description: 'The http or https URL of the page' });

const TOOL = {
  title: 'Fetch a web page',
  description:
    'Downloads a public web page and returns its text. HTML becomes Markdown and a PDF becomes plain text. ' +
    'A long page comes in parts. Private and local addresses are refused.',
  inputSchema: z.object({
    url,
    max_length: z.number().int().min(1).max(999_999).default(5000).describe('The most characters to return'),
    start_index: z.number().int().min(0).default(0).describe('The character to start at, to go on with a long page'),
    raw: z.boolean().default(false).describe('Return the HTML as it is, rather than as Markdown'),
  }),
  annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
};

const PROMPT = { description: 'Add the whole text of a web page to the conversation', argsSchema: z.object({ url }) };

/** A factory of servers, as both transports want, that share one guard. */
export function fetchServerFactory(options: ReaderOptions): () => McpServer {
  let reader: Promise<Reader> | undefined;
  // Clients start every configured server, and many never call it.
  const read = async (request: PageRequest): Promise<Page> => {
    reader ??= import('./reader.js').then((module) => new module.Reader(options));
    return (await reader).read(request);
  };

  return () => {
    const server = new McpServer({ name: 'atalaya-fetch', version: VERSION });
    server.registerTool('fetch', TOOL, async (input, { mcpReq: { signal } }) => {
      const page = await read({ url: input.url, raw: input.raw, autonomous: true, signal });
      if ('problem' in page) return { isError: true, content: [{ type: 'text', text: page.problem }] };
      const text = `Contents of ${page.url}:\n${excerpt(page.text, input.start_index, input.max_length)}`;
      return { content: [{ type: 'text', text }] };
    });
    server.registerPrompt('fetch', PROMPT, async (input, { mcpReq: { signal } }) => {
      const page = await read({ url: input.url, raw: false, autonomous: false, signal });
      return {
        description: 'problem' in page ? 'Failed to fetch the page' : `Contents of ${page.url}`,
        messages: [{ role: 'user', content: { type: 'text', text: 'problem' in page ? page.problem : page.text } }],
      };
    });
    return server;
  };
}
