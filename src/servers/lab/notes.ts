// The vulnerable tools have real faults, each seen in published servers.
import { exec, execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { readFile, realpath, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { VERSION } from '../../base/version.js';

export const NOTE_LEVELS = ['vulnerable', 'fixed'] as const;
export type NoteLevel = (typeof NOTE_LEVELS)[number];

const READS = { readOnlyHint: true, openWorldHint: false };
const NAME = z.string().describe('The name of the note');

const answer = (text: string): { content: [{ type: 'text'; text: string }] } => ({ content: [{ type: 'text', text }] });

/** A folder with one note, which goes when the server does. */
function makeNotes(): string {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'atalaya-notes-')));
  writeFileSync(path.join(root, 'welcome.md'), 'A note to test with.\n');
  process.once('exit', () => rmSync(root, { recursive: true, force: true }));
  return root;
}

function refuseOutside(root: string, file: string): string {
  if (!file.startsWith(root + path.sep)) throw new Error('that is not one of the notes');
  return file;
}

export function createFilesServer(level: NoteLevel): McpServer {
  const server = new McpServer({ name: `atalaya-lab-files-${level}`, version: VERSION });
  const root = makeNotes();
  const isFixed = level === 'fixed';

  const reading = { description: 'Reads a note.', inputSchema: z.object({ name: NAME }), annotations: READS };
  server.registerTool('read_note', reading, async ({ name }) => {
    const file = path.resolve(root, `${name}.md`);
    return answer(await readFile(isFixed ? refuseOutside(root, await realpath(file)) : file, 'utf8'));
  });

  const adding = { description: 'Adds a note.', inputSchema: z.object({ name: NAME, text: z.string() }) };
  server.registerTool('add_note', adding, async ({ name, text }) => {
    const file = path.resolve(root, `${name}.md`);
    const real = path.join(await realpath(path.dirname(file)), path.basename(file));
    // `wx` refuses a name that is taken, by a link too.
    await writeFile(isFixed ? refuseOutside(root, real) : file, text, { flag: 'wx' });
    return answer('Added.');
  });
  return server;
}

export function createCommandsServer(level: NoteLevel): McpServer {
  const server = new McpServer({ name: `atalaya-lab-commands-${level}`, version: VERSION });
  const cwd = makeNotes();
  const description = 'Counts the lines of the welcome note that hold a phrase.';
  server.registerTool(
    'count_lines',
    { description, inputSchema: z.object({ phrase: z.string() }), annotations: READS },
    async ({ phrase }) => {
      const counting =
        level === 'fixed'
          ? promisify(execFile)('grep', ['-cF', '--', phrase, 'welcome.md'], { cwd })
          : promisify(exec)(`grep -cF "${phrase}" welcome.md`, { cwd });
      // grep fails when no line matches.
      const { stdout } = await counting.catch((error) => (error.code === 1 ? error : Promise.reject(error)));
      return answer(stdout);
    },
  );
  return server;
}
