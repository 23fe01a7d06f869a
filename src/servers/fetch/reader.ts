import { CookieJar } from 'tough-cookie';
import { codeOf } from '../../base/errors.js';
import { clip, reveal } from '../../base/reveal.js';
import { VERSION } from '../../base/version.js';
import { describeFailure } from '../../guard/failure.js';
import { BlockedError, createGuard, type Guard, type GuardOptions } from '../../guard/index.js';
import { decodeText, parseContentType } from '../../guard/text.js';
import { ownProxyError } from '../../guard/upstream.js';
import { PageError } from './jobs.js';
import { Parsers } from './parsers.js';

export interface ReaderOptions {
  guard: GuardOptions;
  /** For robots.txt, the page and its conversion together. */
  timeoutMs: number;
  userAgent?: string;
  ignoreRobotsTxt?: boolean;
}

export interface PageRequest {
  url: string;
  raw: boolean;
  /** The model chose the URL, rather than the user. Only then does robots.txt apply. */
  autonomous: boolean;
  signal: AbortSignal;
}

export type Page = { url: string; text: string } | { problem: string };

const HTML_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/;
const TEXT_TYPE = /^text\/|[/+](?:json|xml)$|\/(?:x-)?(?:javascript|ecmascript|yaml|toml|ndjson|sh|sql)$/;
const MEDIA_TYPE = /^(?:image|audio|video|font)\//;
// The bytes that make a browser call a file binary, within the length that it looks at.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for
const BINARY = /[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/;
const SNIFFED_BYTES = 1445;
const FLAG_FOR: Record<string, string> = { size: ' (--max-bytes)', redirects: ' (--max-redirects)' };

/** Downloads a URL through the guard, and turns it into text for a model. */
export class Reader {
  readonly #options: ReaderOptions;
  readonly #guard: Guard;
  readonly #parsers = new Parsers();

  constructor(options: ReaderOptions) {
    this.#options = options;
    this.#guard = createGuard({ ...options.guard, timeoutMs: options.timeoutMs });
  }

  async read({ url: text, raw, autonomous, signal: cancelled }: PageRequest): Promise<Page> {
    if (!URL.canParse(text))
      return { problem: 'That is not a URL. Give a whole one, such as https://example.com/page.' };
    const url = new URL(text);
    const { timeoutMs, ignoreRobotsTxt } = this.#options;
    const purpose = autonomous ? 'Autonomous' : 'User-Specified';
    const userAgent = this.#options.userAgent ?? `ModelContextProtocol/1.0 (${purpose}; atalaya/${VERSION})`;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), timeoutMs);
    const signal = AbortSignal.any([cancelled, deadline.signal]);
    try {
      if (autonomous && !ignoreRobotsTxt && /^https?:$/.test(url.protocol))
        await this.#obeyRobots(url, userAgent, signal);
      const response = await this.#download(url, userAgent, signal);
      try {
        return { url: url.href, text: await this.#textOf(response, raw, signal) };
      } finally {
        if (!response.bodyUsed) await response.body?.cancel();
      }
    } catch (error) {
      if (deadline.signal.aborted)
        return { problem: `Refused: the page was not read within ${timeoutMs / 1000} s (--timeout).` };
      // A refusal leaves the URL out: it may hold a password, and must read the same for every port.
      if (error instanceof BlockedError) return { problem: `Refused: ${error.message}${FLAG_FOR[error.code] ?? ''}.` };
      return { problem: `Failed to fetch ${clip(url.href, 500)}: ${describeFailure(error).replace(/\.$/, '')}.` };
    } finally {
      clearTimeout(timer);
    }
  }

  /** Cookies last for one chain of redirects, which is where sites test for them. */
  async #download(url: URL, userAgent: string, signal: AbortSignal): Promise<Response> {
    const cookieJar = new CookieJar();
    const response = await this.#guard.fetch(url, { headers: { 'user-agent': userAgent }, signal, cookieJar });
    const refusal = ownProxyError(response.status, response.statusText, response.headers.get('proxy-status'));
    if (!refusal || !this.#options.guard.proxyUrl) return response;
    await response.body?.cancel();
    throw refusal;
  }

  /** Rules past the limit of size are left out, as RFC 9309 allows. */
  async #readRobots(url: URL, userAgent: string, signal: AbortSignal): Promise<{ status: number; rules: string }> {
    const { status, body, headers } = await this.#download(new URL('/robots.txt', url), userAgent, signal);
    const chunks: Uint8Array[] = [];
    try {
      for await (const chunk of body ?? []) chunks.push(chunk);
    } catch (error) {
      if (codeOf(error) !== 'size') throw error;
    }
    return { status, rules: decodeText(Buffer.concat(chunks), headers.get('content-type') ?? '') };
  }

  async #obeyRobots(url: URL, userAgent: string, signal: AbortSignal): Promise<void> {
    const { status, rules } = await this.#readRobots(url, userAgent, signal).catch((error: unknown) => {
      throw error instanceof BlockedError
        ? error
        : new PageError(`robots.txt could not be fetched: ${describeFailure(error)}`);
    });
    const advice = 'The user can still ask for the page with the fetch prompt';
    if (status === 401 || status === 403 || status >= 500) {
      throw new PageError(`robots.txt answered ${status}, which is taken to forbid automatic fetching. ${advice}`);
    }
    if (status >= 400 || !/disallow/i.test(rules)) return;
    const line = await this.#parsers.run({ kind: 'robots', rules, url: url.href, userAgent }, signal);
    if (line) throw new PageError(`line ${line} of the site's robots.txt forbids fetching it automatically. ${advice}`);
  }

  async #textOf(response: Response, raw: boolean, signal: AbortSignal): Promise<string> {
    if (response.status >= 400) throw new PageError(`status code ${response.status}`);
    const contentType = response.headers.get('content-type') ?? '';
    const type = parseContentType(contentType)?.essence ?? '';
    const isText = TEXT_TYPE.test(type);
    const notText = new PageError(
      `it is ${reveal(clip(type, 80)) || 'binary data'}, and only text, HTML and PDF can be read`,
    );
    if (!isText && MEDIA_TYPE.test(type)) throw notText;

    const bytes = new Uint8Array(await response.arrayBuffer());
    // Downloads are often labelled application/octet-stream, whatever they hold.
    if (type === 'application/pdf' || Buffer.from(bytes.subarray(0, 5)).toString() === '%PDF-') {
      return this.#parsers.run({ kind: 'pdf', bytes }, signal);
    }
    const text = decodeText(bytes, contentType);
    const start = text.slice(0, SNIFFED_BYTES);
    if (isText ? start.includes('\0') : BINARY.test(start)) throw notText;
    const isHtml = HTML_TYPE.test(type) || (type === '' && /^\s*<(?!\?xml)/.test(start));
    return isHtml && !raw ? this.#parsers.run({ kind: 'html', html: text, url: response.url }, signal) : text;
  }
}
