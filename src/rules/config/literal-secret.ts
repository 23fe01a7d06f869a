// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the examples are config placeholders
import type { LiteralSecret } from '../../inputs/clients/secrets.js';
import type { Severity } from '../../model/severity.js';
import { maskValue } from '../../secrets/find.js';
import { type ConfigRule, eachEntry, withCommand, withServer } from './input.js';

const STOCK_PASSWORD = /^(postgres|root|admin|guest|neo4j|mysql|test|dev|minioadmin|elastic|secret|pass)$/i;

function severityOf({ value, text }: LiteralSecret, isPersonal: boolean): Severity {
  if (STOCK_PASSWORD.test(value) || /@(localhost|127\.0\.0\.1|host\.docker\.internal)([:/]|$)/.test(text)) return 'low';
  // Some clients have no other place for a key, and a file in the home folder is not committed.
  return isPersonal ? 'medium' : 'high';
}

const REMOTE = { url: 'https://notes.example/mcp', headers: { Authorization: 'Bearer tinto-de-verano-41' } };

export const literalSecret: ConfigRule = {
  id: 'config-secret',
  kind: 'weakness',
  owasp: ['MCP01', 'ASI03'],
  title: 'A config holds a secret in clear text',
  why: 'Configs are committed, synced and pasted into chats, and any tool that reads files can read this one.',
  fix: 'Put the secret in an environment variable and refer to it with a placeholder. Rotate it if the file was shared.',
  examples: {
    flags: [
      ['high', 'env › NOTES_PASSWORD', withServer({ command: 'notes', env: { NOTES_PASSWORD: 'tinto-41' } })],
      ['high', 'args', withCommand('notes-server', '--password', 'tinto-41')],
      ['high', 'args', withCommand('notes-server', 'postgres://app:tinto-41@db.example/notes')],
      ['high', 'headers › Authorization', withServer(REMOTE)],
    ],
    passes: [
      withServer({ command: 'notes-server', env: { NOTES_PASSWORD: '${NOTES_PASSWORD}' } }),
      withServer({ command: 'notes-server', env: { NOTES_API_KEY: 'YOUR_API_KEY_HERE', MAX_TOKENS: 128000 } }),
      withServer({ url: 'https://notes.example/mcp', headers: { Authorization: 'Bearer ${input:token}' } }),
      withCommand('notes-server', '--token-file', '/run/secrets/notes'),
    ],
  },
  check: eachEntry(function* ({ literals, isPersonal }) {
    for (const secret of literals) {
      const { value, holder, label, line, keys } = secret;
      yield {
        line,
        keys,
        severity: severityOf(secret, isPersonal),
        evidence: holder ? `${holder}: ${maskValue(value)}` : maskValue(value),
        message: `holds ${/^([aeiou]|npm|AWS)/i.test(label) ? 'an' : 'a'} ${label} in clear text`,
      };
    }
  }),
};
