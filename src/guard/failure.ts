import { BlockedError } from './decision.js';
import { UpstreamError } from './upstream.js';

const PLAIN_WORDS: [RegExp, string][] = [
  [/^ECONNREFUSED$/, 'the connection was refused'],
  [/^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, 'the connection was closed early'],
  [/^E(?:HOST|NET)UNREACH$/, 'the host cannot be reached'],
  [/TIMEDOUT|TIMEOUT/, 'the connection timed out'],
  [/CERT|SIGNATURE/, "the server's certificate was not accepted"],
  [/^ERR_(?:SSL|TLS)|^EPROTO$/, 'the TLS handshake failed'],
  [/^Z_BUF_ERROR$|CONTENT_LENGTH_MISMATCH/, 'the body is incomplete'],
  [/HEADERS?_OVERFLOW/, 'the headers are over the limit of 256 KiB'],
  [/^HPE_/, 'the answer was not valid HTTP'],
  [/^Z_|^ERR__?ERROR_FORMAT/, 'the body could not be decompressed'],
  // A destination that does not resolve is a refusal, so only the upstream proxy's own name can end here.
  [/^(?:ENOTFOUND|EAI_AGAIN)$/, 'the upstream proxy was not found'],
];

/** Why a request failed, fit for a model. Node's own messages are left out, because they hold resolved addresses. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return 'the request failed';
  if (error instanceof BlockedError || error instanceof UpstreamError) return error.message;
  if (error.cause instanceof Error) return describeFailure(error.cause);
  const { code } = error as NodeJS.ErrnoException;
  if (typeof code !== 'string') return error.message;
  return `${PLAIN_WORDS.find(([pattern]) => pattern.test(code))?.[1] ?? 'the request failed'} (${code})`;
}
