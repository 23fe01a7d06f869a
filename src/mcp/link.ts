import type { Client } from '@modelcontextprotocol/client';

/** One way of reaching a server: a process, or a URL. */
export interface Link {
  /** Does the handshake. */
  open(signal: AbortSignal): Promise<{ client: Client; transport: 'stdio' | 'http' | 'sse' }>;
  /** Aborted, with an error that names the cause, when the server can no longer answer. */
  broken: AbortSignal;
  /** Faults that did not stop the conversation, such as logs on stdout. */
  warnings(): string[];
  /** The end of what the server wrote to stderr, unmasked. */
  stderr(): string;
  close(): Promise<void>;
}

/** The server answered 401. */
export class LoginNeededError extends Error {
  override name = 'LoginNeededError';

  constructor(
    /** Its WWW-Authenticate header. */
    readonly challenge: string | null,
    sentCredentials: boolean,
  ) {
    super(
      sentCredentials
        ? 'it needs a login, and refused the credentials that it was given (HTTP 401). Check them, or pass --login'
        : "it needs a login (HTTP 401). Pass --login, or a token with --header 'Authorization: Bearer …'",
    );
  }
}
