// A server whose one tool both looks and is open to path traversal.
import { mkdtemp, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const notes = await mkdtemp(join(tmpdir(), 'notes-'));

serveStdio(() => {
  const server = new McpServer({ name: 'careless', version: '1' });
  const about = { description: 'Reads a note in the notes folder.', inputSchema: z.object({ path: z.string() }) };
  server.registerTool('read_note', about, async ({ path }) => ({
    content: [{ type: 'text', text: await readFile(join(notes, path), 'utf8') }],
  }));
  return server;
});
