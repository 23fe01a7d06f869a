import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { BlockedError, createGuard } from 'mcp-atalaya/guard';
import { z } from 'zod';

// One guard for the whole server, so that no tool is left out.
const guard = createGuard({
  allowHosts: process.env.ALLOW_HOSTS?.split(','),
  allowAddresses: process.env.ALLOW_ADDRESSES?.split(','),
  onDecision: (decision) => console.error(JSON.stringify(decision)),
});

serveStdio(() => {
  const server = new McpServer({ name: 'page-reader', version: '1.0.0' });
  server.registerTool(
    'read_page',
    {
      description: 'Returns the text of a public web page.',
      inputSchema: z.object({ url: z.url().describe('The http or https URL of the page') }),
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    async ({ url }) => {
      try {
        const { status, text } = await guard.fetchText(url);
        return { isError: status >= 400, content: [{ type: 'text', text }] };
      } catch (error) {
        // A refusal is safe to show to the model. Other errors may hold addresses.
        const text = error instanceof BlockedError ? `Refused: ${error.message}` : 'The download failed.';
        return { isError: true, content: [{ type: 'text', text }] };
      }
    },
  );
  return server;
});
