import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import type { LoginClient } from '../mcp/http/login-client.js';

export interface LoginFlags {
  clientId?: string;
  clientSecretEnv?: string;
  clientMetadataUrl?: string;
  callbackPort?: string;
  scope?: string;
}

export function addLoginFlags(command: Command): Command {
  return command
    .option('--client-id <id>', 'sign in as this pre-registered OAuth client')
    .option('--client-secret-env <variable>', "the variable that holds that client's secret")
    .option('--client-metadata-url <url>', 'sign in with this client ID metadata document')
    .option('--callback-port <port>', 'for the redirect to http://127.0.0.1:PORT/callback (default: a free one)')
    .option('--scope <scopes>', 'the OAuth scopes to ask for (default: those that the server names)');
}

export function loginClient(flags: LoginFlags): LoginClient {
  const { clientId: id, clientSecretEnv: variable, clientMetadataUrl: metadataUrl, callbackPort: port, scope } = flags;
  const secret = variable && process.env[variable];
  if (variable !== undefined && !id) throw new UsageError('--client-secret-env needs --client-id');
  // The name is not repeated, since it may be the secret itself.
  if (variable !== undefined && !secret) throw new UsageError('the variable that --client-secret-env names is not set');
  if (id && metadataUrl) throw new UsageError('pass either --client-id or --client-metadata-url');
  const document = URL.parse(metadataUrl ?? '');
  if (metadataUrl !== undefined && (document?.protocol !== 'https:' || document.pathname === '/')) {
    throw new UsageError(
      '--client-metadata-url takes an https URL with a path, such as https://example.com/client.json',
    );
  }
  if (port !== undefined && !(/^[1-9]\d*$/.test(port) && Number(port) <= 65_535)) {
    throw new UsageError('--callback-port takes a port from 1 to 65535');
  }
  return { id, secret, metadataUrl, callbackPort: port === undefined ? undefined : Number(port), scope };
}
