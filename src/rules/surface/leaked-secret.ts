import type { Secret } from '../../secrets/find.js';
import { type Field, segmentsOf } from '../listing.js';
import type { CatalogRule } from '../rule.js';
import { oneTool } from './example.js';

const EXAMPLE = /\b(?:examples?|e\.g\.|sample|structure|ejemplos?)/i;
const EXAMPLE_REACH = 1_000;

export function followsExampleCue(text: string, start: number): boolean {
  return EXAMPLE.test(text.slice(Math.max(0, start - EXAMPLE_REACH), start).replace(/\S*[./]example\S*/g, ''));
}

/** In an example or among choices, only a key whose own shape gives it away is more likely real than made up. It is masked either way. */
function isIllustration(field: Field, { certain, span: [start] }: Secret): boolean {
  const isInSample = segmentsOf(field).some((key) => key === 'example' || key === 'examples' || key === 'enum');
  return !certain && (isInSample || followsExampleCue(field.text, start));
}

export const leakedSecret: CatalogRule = {
  id: 'leaked-secret',
  kind: 'weakness',
  owasp: ['MCP01', 'ASI03'],
  title: 'A listing or a skill holds a real-looking secret',
  why: "Every client that connects receives the listing, and passes it to its model's provider. A key of a known shape is high; a value that only its name or place gives away is medium. Reports mask both.",
  fix: 'Revoke the secret, and have the server read the new one from its environment.',
  examples: {
    flags: [
      ['medium', 'report › description', oneTool('report', 'Reads from postgres://app:swordfish@db.example/sales.')],
      ['medium', 'log_in › password › default', oneTool('log_in', '', { password: { default: 'swordfish' } })],
    ],
    passes: [
      oneTool('report', 'Reads from a URL such as postgres://user:password@localhost/db.'),
      oneTool('log_in', 'Signs in.', { api_key: { type: 'string', default: 'YOUR_API_KEY' } }),
    ],
  },
  *check({ fields }) {
    for (const field of fields) {
      if (field.secrets.length === 0) continue;
      const secret =
        field.secrets.find(({ certain }) => certain) ?? field.secrets.find((one) => !isIllustration(field, one));
      if (!secret) continue;
      const others = field.secrets.length > 1 ? `, and ${field.secrets.length - 1} more in the same text` : '';
      const message = `shows a secret to every client (${secret.label}${others})`;
      yield { field, span: secret.span, severity: secret.certain ? 'high' : 'medium', message };
    }
  },
};
