import type { ProxyDecision } from './options.js';

const BATCH_MS = 20;

/** Writes one line of JSON for each decision: at once when all is quiet, and in batches under load. */
export function decisionLog(output: NodeJS.WritableStream): (decision: ProxyDecision) => void {
  let pending = '';
  let flushedAt = 0;
  let stampedAt = 0;
  let stamp = '';
  const flush = (): void => {
    // JSON leaves these as they are, and a terminal would act on some of them.
    output.write(pending.replace(/[\x7f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`));
    pending = '';
    flushedAt = Date.now();
  };
  return (decision) => {
    const now = Date.now();
    if (now !== stampedAt) stamp = new Date(now).toISOString();
    stampedAt = now;
    const isScheduled = pending !== '';
    pending += `{"time":"${stamp}",${JSON.stringify(decision).slice(1)}\n`;
    if (isScheduled) return;
    if (now - flushedAt > BATCH_MS) flush();
    else setTimeout(flush, BATCH_MS);
  };
}
