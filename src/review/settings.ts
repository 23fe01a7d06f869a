// The web UI asks this module where text would go before anything is sent, so it must not load `openai`.
import { UsageError } from '../base/errors.js';
import { maskSecrets } from '../secrets/find.js';

export interface LlmOptions {
  url?: string;
  model?: string;
}

type Environment = Record<string, string | undefined>;

interface Endpoint {
  service: 'openai' | 'azure' | 'compatible';
  /** What `/chat/completions` is added to. It has no credentials and no query. */
  baseUrl: string;
  query: Record<string, string>;
  model: string;
  /** The one header that carries a secret, if one was meant for this address. */
  credential?: { header: 'authorization' | 'api-key'; value: string };
  /** This is the address that the OPENAI_* variables describe, so their organization, project and headers may go to it. */
  ownsOpenAiVariables: boolean;
}

export interface Settings extends Endpoint {
  /** For one batch, with its retries. */
  timeoutMs: number;
}

const OPENAI = new URL('https://api.openai.com/v1');
const DEFAULT_MODEL = 'gpt-5.4-mini';
const DEFAULT_TIMEOUT_SECONDS = 300;
export const LONGEST_TIMEOUT_SECONDS = 86_400;
const AZURE_HOST = /\.(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)$/;

function read(env: Environment, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}

function readKey(env: Environment, name: string): string | undefined {
  const key = read(env, name);
  if (key && !/^[!-~]+$/.test(key))
    throw new UsageError(`${name} holds a space or a character that no key has. Set it again.`);
  return key;
}

/** The message leaves the text out, because it may hold a password. */
function parseUrl(text: string, source: string): URL {
  const url = URL.parse(text);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new UsageError(`${source} must be an http:// or https:// address, such as http://localhost:11434/v1.`);
}

function readUrl(env: Environment, name: string): URL | undefined {
  const text = read(env, name);
  return text ? parseUrl(text, name) : undefined;
}

/** People paste the whole address of a request as often as its base. */
function basePath(url: URL): string {
  const steps = url.pathname.split('/').filter(Boolean);
  return ['', ...steps].join('/').replace(/\/(?:(?:chat\/)?completions|responses|embeddings)$/, '');
}

function bearer(key: string | undefined): Endpoint['credential'] {
  return key ? { header: 'authorization', value: `Bearer ${key}` } : undefined;
}

function basic({ username, password }: URL): Endpoint['credential'] {
  if (!username && !password) return undefined;
  const pair = Buffer.from(unescape(`${username}:${password}`), 'latin1');
  return { header: 'authorization', value: `Basic ${pair.toString('base64')}` };
}

function azureEndpoint(url: URL, chosenModel: string | undefined, env: Environment): Endpoint {
  const key = readKey(env, 'AZURE_OPENAI_API_KEY');
  const credential = key ? ({ header: 'api-key', value: key } as const) : bearer(readKey(env, 'AZURE_OPENAI_AD_TOKEN'));
  if (!credential) throw new UsageError('Azure OpenAI needs a key. Set AZURE_OPENAI_API_KEY or AZURE_OPENAI_AD_TOKEN.');
  const path = basePath(url).replace(/\/models$/, '');
  const [, root = path, isV1, inPath] = /^(.*?)\/openai(?:(\/v1)|\/deployments\/([^/]+))?$/.exec(path) ?? [];
  const model =
    chosenModel ??
    inPath ??
    read(env, 'AZURE_OPENAI_DEPLOYMENT') ??
    read(env, 'AZURE_OPENAI_DEPLOYMENT_NAME') ??
    read(env, 'OPENAI_MODEL');
  if (!model)
    throw new UsageError("Azure OpenAI needs a deployment's name. Pass --llm-model, or set AZURE_OPENAI_DEPLOYMENT.");
  const query = Object.fromEntries(url.searchParams);
  const version = query['api-version'] ?? read(env, 'OPENAI_API_VERSION') ?? read(env, 'AZURE_OPENAI_API_VERSION');
  const common = { service: 'azure', model, credential, ownsOpenAiVariables: false } as const;
  if (isV1 || !version || !/^\d/.test(version)) return { ...common, baseUrl: `${url.origin}${root}/openai/v1`, query };
  const baseUrl = `${url.origin}${root}/openai/deployments/${encodeURIComponent(model)}`;
  return { ...common, baseUrl, query: { ...query, 'api-version': version } };
}

function openAiEndpoint(url: URL, path: string, chosenModel: string | undefined, env: Environment): Endpoint {
  const ownsOpenAiVariables = url.origin === (readUrl(env, 'OPENAI_BASE_URL') ?? OPENAI).origin;
  const credential = basic(url) ?? (ownsOpenAiVariables ? bearer(readKey(env, 'OPENAI_API_KEY')) : undefined);
  const service = url.origin === OPENAI.origin ? 'openai' : AZURE_HOST.test(url.hostname) ? 'azure' : 'compatible';
  if (!credential && service === 'azure') {
    throw new UsageError(
      'A key goes only to the address set beside it. Set AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY.',
    );
  }
  if (!credential && service === 'openai') {
    throw new UsageError(
      ownsOpenAiVariables
        ? 'The LLM review needs a model. Set OPENAI_API_KEY for OpenAI, set AZURE_OPENAI_ENDPOINT and AZURE_OPENAI_API_KEY for Azure, or pass --llm-url and --llm-model for a server such as Ollama.'
        : 'OPENAI_API_KEY goes only to the address in OPENAI_BASE_URL. Unset OPENAI_BASE_URL to use OpenAI itself.',
    );
  }
  const model = chosenModel ?? read(env, 'OPENAI_MODEL') ?? (service === 'openai' ? DEFAULT_MODEL : undefined);
  if (!model) throw new UsageError(`Name the model that ${url.origin} serves: pass --llm-model, or set OPENAI_MODEL.`);
  const query = Object.fromEntries(url.searchParams);
  return { service, baseUrl: `${url.origin}${path}`, query, model, credential, ownsOpenAiVariables };
}

/** A key goes only to the origin that is set beside it, never to one that `url` alone names. */
function chooseEndpoint(options: LlmOptions, env: Environment): Endpoint {
  const model = options.model?.trim() || undefined;
  const azure = readUrl(env, 'AZURE_OPENAI_ENDPOINT');
  const base = readUrl(env, 'OPENAI_BASE_URL');
  // An empty `url`, as from an unset shell variable, is an error: falling back would send the text somewhere else.
  if (options.url !== undefined) {
    const url = parseUrl(options.url, '--llm-url');
    if (url.origin === azure?.origin) return azureEndpoint(url, model, env);
    return openAiEndpoint(url, basePath(url) || '/v1', model, env);
  }
  if (azure && base && azure.origin !== base.origin) {
    throw new UsageError(
      'AZURE_OPENAI_ENDPOINT and OPENAI_BASE_URL are both set. Unset one, or choose with --llm-url.',
    );
  }
  if (azure) return azureEndpoint(azure, model, env);
  const url = base ?? OPENAI;
  return openAiEndpoint(url, basePath(url), model, env);
}

/** Pure, so that the defaults can be tested with nothing sent. */
export function resolveSettings(options: LlmOptions, env: Environment): Settings {
  const seconds = Number(read(env, 'ATALAYA_LLM_TIMEOUT')?.replace(/s$/i, '') ?? DEFAULT_TIMEOUT_SECONDS);
  if (!(seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS)) {
    throw new UsageError(`ATALAYA_LLM_TIMEOUT takes seconds, above 0 and up to ${LONGEST_TIMEOUT_SECONDS}.`);
  }
  return { ...chooseEndpoint(options, env), timeoutMs: Math.ceil(seconds * 1000) };
}

/** Where a review would send a server's text. Throws a UsageError that says what to set. */
export function describeReviewer(options: LlmOptions): { endpoint: string; model: string } {
  const { baseUrl, model } = resolveSettings(options, process.env);
  return { endpoint: maskSecrets(baseUrl), model };
}
