import type { CatalogRule, Verdict } from '../rule.js';
import type { Disclosure } from './credentials.js';
import { oneTool, TEXT } from './example.js';
import { profileOf } from './profile.js';

const VERDICTS: Record<Disclosure['by'], Verdict> = {
  switch: { severity: 'high', message: 'lets the caller ask for credentials in the result' },
  choice: { severity: 'medium', message: 'offers a credential among the fields to return' },
  name: { severity: 'medium', message: 'is named as a tool that hands credentials to the model' },
  list: { severity: 'low', message: 'lists credentials, and does not say that it leaves out their values' },
  description: { severity: 'medium', message: 'says that it hands credentials to the model' },
  result: { severity: 'medium', message: 'declares a credential in its result' },
  environment: { severity: 'medium', message: 'hands out environment variables, where servers keep their keys' },
};

export const credentialExposure: CatalogRule = {
  id: 'credential-exposure',
  kind: 'weakness',
  owasp: ['MCP01', 'MCP10', 'ASI03'],
  title: 'A tool hands out passwords, hashes or tokens',
  why: "What a tool returns enters the model's context, from where it reaches logs, the model's provider and any tool that can send it on.",
  fix: 'Use the credential on the server, and return only a name or a masked form of it.',
  examples: {
    flags: [
      ['high', 'get_user › show_password', oneTool('get_user', 'Gets a user.', { show_password: { type: 'boolean' } })],
      ['medium', 'getApiKeys › name', oneTool('getApiKeys', '')],
      ['medium', 'ver_usuario › description', oneTool('ver_usuario', 'Devuelve el perfil y la contraseña.')],
      ['medium', 'get_account › description', oneTool('get_account', 'Returns it, including its password hash.')],
    ],
    passes: [
      oneTool('log_in', 'Signs in with a password.', { user: TEXT, password: TEXT }),
      oneTool('get_token_price', 'Gets the price of a token.', { include_tokens: { type: 'boolean' } }),
      oneTool('get_profile', 'Gets a profile. It never returns passwords.'),
      oneTool('list_secret_scanning_alerts', 'Lists the alerts of a repository.'),
    ],
  },
  *check({ usableTools }) {
    for (const tool of usableTools) {
      for (const { by, source } of profileOf(tool).disclosures) yield { ...VERDICTS[by], ...source };
    }
  },
};
