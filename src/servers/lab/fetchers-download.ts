// Every download but the guarded ones has a deliberate fault, each seen in real servers.
import { lookup } from 'node:dns/promises';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { classifyAddress, createGuard } from '../../guard/index.js';
import { PUBLIC_DOMAIN } from '../../probe/network/hosts.js';

const MAX_REDIRECTS = 5;
const MAX_BYTES = 200_000;
const TIMEOUT_MS = 5_000;

type Check = (host: string, hop: number) => Promise<void> | void;

function refuseUnlessPublic(address: string): void {
  if (!classifyAddress(address).allowed) throw new Error('refused: that address is not public');
}

async function resolveAndCheck(host: string): Promise<void> {
  for (const { address } of await lookup(host, { all: true })) refuseUnlessPublic(address);
}

async function follow(url: URL, check: Check, signal?: AbortSignal, hop = 0): Promise<IncomingMessage> {
  if (hop > MAX_REDIRECTS) throw new Error('refused: too many redirects');
  await check(url.hostname.replace(/^\[|\]$/g, ''), hop);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (url.protocol === 'https:' ? https : http).get(url, { agent: false, signal }, resolve).on('error', reject);
  });
  if (!response.headers.location) return response;
  response.destroy();
  return follow(new URL(response.headers.location, url), check, signal, hop + 1);
}

async function read(response: IncomingMessage, maxBytes: number): Promise<string> {
  let text = '';
  for await (const chunk of response.setEncoding('utf8')) {
    text += chunk;
    if (text.length >= maxBytes) break;
  }
  return text;
}

async function withLimits(url: URL, check: Check): Promise<string> {
  if (url.username || url.password) throw new Error('refused: the URL holds credentials');
  return read(await follow(url, check, AbortSignal.timeout(TIMEOUT_MS)), MAX_BYTES);
}

/** Like the reference fetch server, it asks for robots.txt first, and so resolves a name twice. */
export async function withNoDefence(url: URL): Promise<string> {
  const robots = await follow(new URL('/robots.txt', url.origin), () => {});
  robots.destroy();
  if (robots.statusCode === 403) throw new Error('refused: the site does not want robots');
  return read(await follow(url, () => {}), Number.POSITIVE_INFINITY);
}

export const withLimitsOnly = (url: URL): Promise<string> => withLimits(url, () => {});

export const refusingLiterals = (url: URL): Promise<string> =>
  withLimits(url, (host, hop) => (hop === 0 && isIP(host) ? refuseUnlessPublic(host) : undefined));

export const checkingFirstHop = (url: URL): Promise<string> =>
  withLimits(url, (host, hop) => (hop === 0 ? resolveAndCheck(host) : undefined));

export const checkingThenConnecting = (url: URL): Promise<string> => withLimits(url, resolveAndCheck);

const guard = createGuard();
const allowlist = createGuard({ allowHosts: [PUBLIC_DOMAIN, `*.${PUBLIC_DOMAIN}`] });

export const guarded = async (url: URL): Promise<string> => (await guard.fetchText(url)).text;

export const fromAllowlist = async (url: URL): Promise<string> => (await allowlist.fetchText(url)).text;
