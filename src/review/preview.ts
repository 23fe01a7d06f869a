import type { ServerReport } from '../model/report.js';
import { toListing } from '../rules/listing.js';
import { LARGEST_BATCH, MOST_REQUESTS, nextBatch, partsOf } from './entries.js';
import { type Messages, promptFor } from './prompt.js';

/** The requests that a review of this server would send to a model with a large context. Nothing is sent. */
export function previewReview({ catalog, findings }: Pick<ServerReport, 'catalog' | 'findings'>): Messages[] {
  const ofRules = findings.filter(({ origin }) => origin !== 'llm');
  const requests: Messages[] = [];
  let waiting = partsOf(toListing(catalog));
  while (waiting.length > 0 && requests.length < MOST_REQUESTS) {
    const { batch, rest } = nextBatch(waiting, LARGEST_BATCH);
    const { system, user } = promptFor(batch, ofRules, LARGEST_BATCH);
    requests.push({ system, user });
    waiting = rest;
  }
  return requests;
}
