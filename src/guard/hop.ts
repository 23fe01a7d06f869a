import type { Readable } from 'node:stream';

/** One request of a redirect chain. */
export interface Hop {
  url: URL;
  method: string;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: Uint8Array | Readable | null;
}

/** What Chromium takes. Node's own 16 KiB is less than some sites' security policies. */
export const MAX_HEADER_BYTES = 256 * 1024;

export const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

const DESCRIBES_BODY = /^content-(?:encoding|language|length|location|type)$/;
// The standard drops only Authorization, because a browser has CORS to protect the rest. APIs put keys in any header.
const HOLDS_CREDENTIALS = /auth|cookie|credential|jwt|key|passw|secret|session|signature|token/;

// The Fetch standard's "bad ports": mail, SSH, IRC and other services that could take an HTTP request for commands.
export const BAD_PORTS = new Set(
  `0 1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 135
  137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 995 1719
  1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080`.split(/\s+/),
);

/** The headers that the global `fetch` would send. */
export function headersOf(request: Request): Record<string, string> {
  const { host: _chosenByTheUrl, ...own } = Object.fromEntries(request.headers);
  const encodings = own.range ? 'identity' : 'gzip, br';
  return { accept: '*/*', 'accept-language': '*', 'user-agent': 'node', 'accept-encoding': encodings, ...own };
}

/** The request that follows a redirect, by the Fetch standard's rules. */
export function nextHop(hop: Hop, status: number, location: string | string[]): Hop {
  if (typeof location !== 'string') throw new Error('the redirect has several locations');
  if (status !== 303 && hop.body && !(hop.body instanceof Uint8Array)) {
    throw new Error('a streamed body cannot be sent again after a redirect');
  }
  // Header values arrive as Latin-1, and browsers read this one as UTF-8.
  const url = new URL(Buffer.from(location, 'latin1').toString(), hop.url);
  const becomesGet = status === 303 ? hop.method !== 'HEAD' : status <= 302 && hop.method === 'POST';
  const leavesOrigin = url.origin !== hop.url.origin;
  const kept = Object.entries(hop.headers).filter(
    ([name]) => !(becomesGet && DESCRIBES_BODY.test(name)) && !(leavesOrigin && HOLDS_CREDENTIALS.test(name)),
  );
  return {
    url,
    method: becomesGet ? 'GET' : hop.method,
    headers: Object.fromEntries(kept),
    body: becomesGet ? null : hop.body,
  };
}
