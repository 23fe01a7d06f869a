import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI, { APIError } from 'openai';
import { z } from 'zod';
import type { Review } from '../model/review.js';
import { type Answer, answerJsonSchema, parseAnswer } from './answer.js';
import { retryDelay, toFailure, wordsOfError } from './api-errors.js';
import { ReviewFailure } from './failure.js';
import type { Messages, Prompt } from './prompt.js';
import { createReceiptCheck } from './receipt.js';
import { LONGEST_TIMEOUT_SECONDS, type Settings } from './settings.js';
import { createTransport } from './transport.js';

type Form = Partial<OpenAI.ChatCompletionCreateParamsNonStreaming>;

/** Adds what it spends to `tokens`, even when it then fails with a ReviewFailure. */
export type Ask = (prompt: Prompt, tokens: Review['tokens'], signal?: AbortSignal) => Promise<Answer>;

const RETRIES = 2;
const SHORT_ANSWER_TOKENS = 16;

const count = z.int().nonnegative().catch(0);
const completionSchema = z.object({
  choices: z.array(
    z.object({
      finish_reason: z.string().nullish(),
      message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }).nullish(),
    }),
  ),
  usage: z.object({ prompt_tokens: count, completion_tokens: count }).nullish(),
});

type Completion = z.infer<typeof completionSchema>['choices'][number] & { promptTokens: number };

/** A part of the request that services disagree on: its forms, best first, and how a refusal names it. */
interface Dialect {
  refusal: RegExp;
  forms: Form[];
}

function dialectsOf({ service }: Settings): Dialect[] {
  const isCompatible = service === 'compatible';
  const json_schema = { name: 'review', strict: true, schema: answerJsonSchema(isCompatible) };
  // The newer limit counts a model's hidden reasoning too. Some compatible servers ignore it without a word.
  const limits = [{ max_completion_tokens: 16_000 }, { max_tokens: 4_000 }];
  return [
    {
      refusal: /response.format|json.(?:schema|object)|grammar|structured output/i,
      forms: [
        { response_format: { type: 'json_schema', json_schema } },
        { response_format: { type: 'json_object' } },
        {},
      ],
    },
    { refusal: /max_(?:completion_)?tokens/, forms: [...(isCompatible ? limits.toReversed() : limits), {}] },
    { refusal: /temperature/i, forms: [{ temperature: 0 }, {}] },
  ];
}

function readCompletion(body: unknown, tokens: Review['tokens']): Completion {
  const { data } = completionSchema.safeParse(body);
  const choice = data?.choices[0];
  const promptTokens = data?.usage?.prompt_tokens ?? 0;
  tokens.input += promptTokens;
  tokens.output += data?.usage?.completion_tokens ?? 0;
  if (!choice) throw new ReviewFailure('endpoint', 'the answer is not a chat completion: check the address');
  return { ...choice, promptTokens };
}

function answerOf({ finish_reason: reason, message }: Completion): Answer {
  if (message?.refusal) throw new ReviewFailure('batch', `the model refused: ${message.refusal}`);
  if (reason === 'content_filter') throw new ReviewFailure('batch', "the service's content filter blocked the answer");
  if (reason === 'length') throw new ReviewFailure('batch', "the model's answer was cut off at its length limit");
  if (!message?.content) throw new ReviewFailure('batch', "the model's answer is empty");
  return parseAnswer(message.content);
}

/** The same forms for a request whose answer does not matter. */
function withShortAnswer(form: Form | undefined): Form | undefined {
  if (form?.max_tokens) return { max_tokens: SHORT_ANSWER_TOKENS };
  return form?.max_completion_tokens ? { max_completion_tokens: SHORT_ANSWER_TOKENS } : form;
}

export function connectModel(settings: Settings, proxyUrl: string | undefined): Ask {
  const client = new OpenAI({
    baseURL: settings.baseUrl,
    defaultQuery: settings.query,
    // The package insists on a key. The transport adds the real one, where there is one.
    apiKey: 'unused',
    adminAPIKey: null,
    defaultHeaders: { authorization: null },
    fetch: createTransport(settings, proxyUrl),
    // Its own retries sleep for as long as the server asks, and cannot be cancelled.
    maxRetries: 0,
    timeout: LONGEST_TIMEOUT_SECONDS * 1000,
    // OPENAI_LOG would print into a report on stdout.
    logLevel: 'off',
  });
  const dialects = dialectsOf(settings);
  const checkReceipt = createReceiptCheck();

  /** Moves on from a form that was refused, unless a request at the same time already has. */
  function adapt(error: APIError, sent: (Form | undefined)[]): boolean {
    if (![400, 422, 500, 501].includes(error.status ?? 0) || toFailure(error, settings).scope !== 'endpoint')
      return false;
    return dialects.some(({ refusal, forms }, index) => {
      if (!refusal.test(wordsOfError(error)) || sent[index] === forms.at(-1)) return false;
      if (sent[index] === forms[0]) forms.shift();
      return true;
    });
  }

  async function complete({ system, user }: Messages, signal: AbortSignal, isCountOnly = false): Promise<unknown> {
    const messages: OpenAI.ChatCompletionMessageParam[] = [
      { role: 'system', content: system },
      { role: 'user', content: user },
    ];
    for (let retries = 0; ; ) {
      const sent = dialects.map(({ forms }) => forms[0]);
      const request = Object.assign(
        { model: settings.model, messages },
        ...(isCountOnly ? sent.map(withShortAnswer) : sent),
      );
      try {
        return await client.chat.completions.create(request, { signal });
      } catch (error) {
        if (!(error instanceof APIError)) throw error;
        if (adapt(error, sent)) continue;
        const delay = retries < RETRIES ? retryDelay(error, retries++) : undefined;
        if (delay === undefined) throw error;
        // A deadline that passes during the wait must not hide why we were waiting.
        await sleep(delay, undefined, { signal }).catch(() => Promise.reject(toFailure(error, settings)));
      }
    }
  }

  return async (prompt, tokens, signal) => {
    const deadline = AbortSignal.timeout(settings.timeoutMs);
    try {
      const stop = AbortSignal.any(signal ? [signal, deadline] : [deadline]);
      const completion = readCompletion(await complete(prompt, stop), tokens);
      // OpenAI and Azure refuse a prompt that is too long.
      if (settings.service === 'compatible') {
        await checkReceipt(prompt, completion.promptTokens, (longer) =>
          complete(longer, stop, true).then(
            (body) => readCompletion(body, tokens).promptTokens,
            (error) => (toFailure(error, settings).scope === 'size' ? 'refused' : Promise.reject(error)),
          ),
        );
      }
      return answerOf(completion);
    } catch (error) {
      if (error instanceof ReviewFailure || !deadline.aborted) throw toFailure(error, settings);
      throw new ReviewFailure(
        'endpoint',
        `the model timed out after ${settings.timeoutMs / 1000} s: allow more with ATALAYA_LLM_TIMEOUT`,
      );
    }
  };
}
