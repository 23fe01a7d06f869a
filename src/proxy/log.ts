import type { ProxyDecision } from './options.js';

/** Writes one line of JSON for each decision. Lines of one turn of the event loop share a write. */
export function decisionLog(output: NodeJS.WritableStream): (decision: ProxyDecision) => void {
  let pending = '';
  let stampedAt = 0;
  let stamp = '';
  const flush = (): void => {
    // JSON leaves these as they are, and a terminal would act on some of them.
    output.write(pending.replace(/[\x7f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`));
    pending = '';
  };
  return (decision) => {
    const now = Date.now();
    if (now !== stampedAt) stamp = new Date(now).toISOString();
    stampedAt = now;
    if (!pending) setImmediate(flush);
    pending += `{"time":"${stamp}",${JSON.stringify(decision).slice(1)}\n`;
  };
}
