import { Agent, ProxyAgent, fetch as undiciFetch } from 'undici';
import { ReviewFailure } from './failure.js';
import type { Settings } from './settings.js';

const LARGEST_ANSWER = 2 ** 20;
const PLAIN_HEADERS = ['accept', 'content-type', 'user-agent'];

export function isOnThisMachine({ baseUrl }: Settings): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(baseUrl).hostname);
}

/** The `openai` package adds headers from OPENAI_* variables to any address, so we choose which of them leave. */
function headersFor(settings: Settings, offered: Headers): Record<string, string> {
  const headers = Object.fromEntries(
    [...offered].filter(([name]) => settings.ownsOpenAiVariables || PLAIN_HEADERS.includes(name)),
  );
  if (settings.credential) headers[settings.credential.header] = settings.credential.value;
  return headers;
}

/** A fetch for the `openai` package that follows no redirect and reads no endless answer. */
export function createTransport(settings: Settings, proxyUrl: string | undefined): typeof fetch {
  // The review has its own deadline, and a slow local model can need more than undici's five minutes.
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher =
    proxyUrl && !isOnThisMachine(settings) ? new ProxyAgent({ uri: proxyUrl, ...patient }) : new Agent(patient);
  return async (url, init) => {
    const response = await undiciFetch(String(url), {
      method: 'POST',
      headers: headersFor(settings, new Headers(init?.headers)),
      body: String(init?.body),
      signal: init?.signal,
      redirect: 'manual',
      dispatcher,
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > LARGEST_ANSWER) throw new ReviewFailure('endpoint', 'the answer is larger than 1 MiB');
      chunks.push(chunk);
    }
    return new Response(size ? Buffer.concat(chunks) : null, {
      status: response.status,
      headers: [...response.headers],
    });
  };
}
