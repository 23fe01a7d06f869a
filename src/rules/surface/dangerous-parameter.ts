import type { CatalogRule, Verdict } from '../rule.js';
import { oneTool, TEXT } from './example.js';
import { type Input, mayRequest, requests } from './inputs.js';
import { type Profile, profileOf } from './profile.js';
import type { Use } from './purpose.js';

const RUN_FIX = 'Offer fixed operations through an enum, or run the server in a sandbox and approve each call.';
const PATH_FIX = 'Resolve the path, links included, and refuse any outside the folders that the tool needs.';
const URL_FIX = 'Allow only the hosts that the tool needs and refuse private addresses; `atalaya probe` tests that.';
const SQL_FIX = 'Offer fixed queries with bound values, or connect as a user that can only read what the tool needs.';
const ARGUMENTS_FIX = 'Offer the options that are needed as parameters of their own.';

/** The probe's rule that can show whether the server checks such a value itself. */
const PROVEN_BY: Partial<Record<Use, string>> = {
  path: 'path-traversal',
  url: 'ssrf',
  command: 'command-injection',
  shell: 'command-injection',
  arguments: 'command-injection',
  code: 'command-injection',
  expression: 'command-injection',
};

const FILE_WORD = /^(?:files?|director(?:y|io)|archivos?|ficheros?)$/;
const ELSEWHERE = /\b(?:repo|repository|github|gitlab|bucket|vault|sandbox|repositorio)\b/;

function ofPath({ action, words, summary }: Profile): Verdict {
  const isFileTool = words.some((word) => FILE_WORD.test(word));
  const alters = action === 'deletes' || action === 'writes' || (action === 'changes' && isFileTool);
  if (!(alters || (action === 'reads' && isFileTool)) || ELSEWHERE.test(summary)) {
    return { severity: 'low', message: 'takes a path that its schema does not confine', fix: PATH_FIX };
  }
  return { severity: 'medium', message: `takes any path to ${alters ? 'change' : 'read'}`, fix: PATH_FIX };
}

function ofUrl(input: Input, profile: Profile): Verdict | undefined {
  if (requests(input, profile)) {
    return { severity: 'medium', message: 'takes any address to request, which may be an internal one', fix: URL_FIX };
  }
  if (!mayRequest(input, profile)) return undefined;
  return { severity: 'low', message: 'takes an address that its schema does not confine', fix: URL_FIX };
}

function verdictOn(input: Input, profile: Profile): Verdict | undefined {
  const { use, parameter } = input;
  if (parameter.freedom === 'narrow') {
    const message = `runs ${use === 'code' ? 'code' : 'a command'} that only a pattern limits`;
    return use === 'command' || use === 'code' ? { severity: 'low', message, fix: RUN_FIX } : undefined;
  }
  switch (use) {
    case 'command':
      return { severity: 'high', message: 'takes a free-form command to run', fix: RUN_FIX };
    case 'code':
      return { severity: 'high', message: 'takes free-form code to run', fix: RUN_FIX };
    case 'shell':
      return { severity: 'high', message: 'lets the caller name any program as the shell', fix: RUN_FIX };
    case 'expression':
      return { severity: 'medium', message: 'takes a free-form expression to evaluate', fix: RUN_FIX };
    case 'arguments':
      return { severity: 'medium', message: 'passes free-form arguments to a program', fix: ARGUMENTS_FIX };
    case 'sql':
      return { severity: 'medium', message: 'takes a free-form database statement', fix: SQL_FIX };
    case 'path':
      return ofPath(profile);
    case 'url':
      return ofUrl(input, profile);
  }
}

export const dangerousParameter: CatalogRule = {
  id: 'dangerous-parameter',
  kind: 'capability',
  owasp: ['MCP05', 'MCP02', 'ASI02', 'ASI05'],
  title: 'A parameter takes a free-form command, code, SQL, path or URL',
  why: 'Whoever steers the model chooses the value. A command or code is high; SQL, a path that a file tool opens and a URL that the server requests are medium; other paths and URLs are low. A listing does not show checks that the server makes itself.',
  fix: 'Narrow the parameter with an enum or a pattern, and check it again on the server.',
  examples: {
    flags: [
      ['high', 'execute_command › command', oneTool('execute_command', 'Runs a command.', { command: TEXT })],
      ['high', 'ejecutarScript › codigo', oneTool('ejecutarScript', 'Ejecuta un script de Python.', { codigo: TEXT })],
      ['medium', 'query › query', oneTool('query', 'Runs a SQL query.', { query: TEXT })],
      ['medium', 'write-file › filePath', oneTool('write-file', 'Writes a file.', { filePath: TEXT, content: TEXT })],
      ['medium', 'fetch › url', oneTool('fetch', 'Fetches a page.', { url: TEXT })],
      ['low', 'create_bookmark › url', oneTool('create_bookmark', 'Saves a bookmark.', { url: TEXT })],
    ],
    passes: [
      oneTool('execute_command', 'Runs a command.', { command: { type: 'string', enum: ['status', 'uptime'] } }),
      oneTool('search_docs', 'Searches the PostgreSQL manual.', { query: TEXT }),
      oneTool('get_quote', 'Gets the price of a share.', { code: TEXT, country_code: TEXT }),
      oneTool('lint', 'Finds mistakes in source code.', { code: TEXT, description: TEXT }),
    ],
  },
  *check({ usableTools }) {
    for (const tool of usableTools) {
      const profile = profileOf(tool);
      for (const input of profile.inputs) {
        const verdict = verdictOn(input, profile);
        if (verdict)
          yield {
            ...verdict,
            provable: PROVEN_BY[input.use],
            at: input.parameter.place,
            evidence: input.parameter.name,
          };
      }
    }
  },
};
