import pLimit from 'p-limit';
import { messageOf } from '../base/errors.js';
import type { ServerReport } from '../model/report.js';
import type { Review } from '../model/review.js';
import { toListing } from '../rules/listing.js';
import { createMask } from '../secrets/mask.js';
import { type Entry, LARGEST_BATCH, MOST_REQUESTS, nextBatch, partsOf, SMALLEST_BATCH, sizeOf } from './entries.js';
import { ReviewFailure } from './failure.js';
import { connectModel } from './model.js';
import { Opinion, plainText } from './opinion.js';
import { promptFor } from './prompt.js';
import type { LlmOptions } from './settings.js';
import { resolveSettings } from './settings.js';
import { isOnThisMachine } from './transport.js';

export interface Reviewer {
  /** Sets `server.review` and appends the model's findings. It never rejects. */
  review(server: ServerReport, signal?: AbortSignal): Promise<void>;
}

const SERVERS_AT_ONCE = 4;
/** After this many servers in a row, an endpoint that is down is not waited for again. */
const MOST_OUTAGES = 3;

export function createReviewer(options: LlmOptions, proxyUrl?: string): Reviewer {
  const settings = resolveSettings(options, process.env);
  const ask = connectModel(settings, proxyUrl);
  // Error messages may repeat the key, or the query, where some gateways take theirs.
  const { 'api-version': _, ...query } = settings.query;
  const mask = createMask([settings.credential?.value.split(' ').at(-1) ?? '', ...Object.values(query)]);
  // A local model answers one request at a time, and the others would spend their deadline in its queue.
  const limit = pLimit(isOnThisMachine(settings) ? 1 : SERVERS_AT_ONCE);
  let outages: string[] = [];
  // What one server's review learns about the model's context spares the others their failed tries.
  let room = LARGEST_BATCH;

  /** Gives what kept the model from reading everything, if anything did. */
  async function read(
    server: ServerReport,
    opinion: Opinion,
    tokens: Review['tokens'],
    signal?: AbortSignal,
  ): Promise<string | undefined> {
    let waiting = partsOf(toListing(server.catalog));
    const total = waiting.length;
    const missed = new Set<Entry>();
    const problems = new Set<string>();
    for (let requests = 0; waiting.length > 0; requests++) {
      if (signal?.aborted) return 'it was cancelled';
      if (outages.length >= MOST_OUTAGES)
        return `not tried, after ${MOST_OUTAGES} failures in a row: ${outages.at(-1)}`;
      if (requests === MOST_REQUESTS) {
        problems.add(`the catalog needs more than the limit of ${MOST_REQUESTS} requests`);
        break;
      }
      const tried = room;
      const { batch, rest } = nextBatch(waiting, tried);
      const prompt = promptFor(batch, server.findings, tried);
      try {
        opinion.add(await ask(prompt, tokens, signal), batch, prompt);
      } catch (error) {
        if (signal?.aborted) return 'it was cancelled';
        if (!(error instanceof ReviewFailure)) throw error;
        if (error.scope === 'size' && tried > SMALLEST_BATCH) {
          room = Math.min(room, Math.max(SMALLEST_BATCH, Math.floor(sizeOf(batch) / 2)));
          continue;
        }
        problems.add(error.message);
        if (error.scope === 'endpoint') outages.push(error.message);
        if (error.scope !== 'batch') break;
        for (const { entry } of batch) missed.add(entry);
      }
      outages = [];
      waiting = rest;
    }
    for (const { entry } of waiting) missed.add(entry);
    if (missed.size === 0) return undefined;
    const extent = missed.size < total ? `${missed.size} of ${total} entries were not reviewed: ` : '';
    return extent + [...problems].join('; ');
  }

  return {
    async review(server, signal) {
      const opinion = new Opinion(server, mask);
      const tokens = { input: 0, output: 0 };
      const problem = await limit(read, server, opinion, tokens, signal).catch(messageOf);
      server.review = {
        status: problem === undefined ? 'complete' : 'incomplete',
        ...(problem !== undefined && { problem: plainText(problem, mask) }),
        model: settings.model,
        endpoint: mask(settings.baseUrl),
        ...opinion.summary,
        tokens,
      };
      server.findings.push(...opinion.findings);
    },
  };
}
