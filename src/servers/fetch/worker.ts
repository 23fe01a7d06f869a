import { parentPort } from 'node:worker_threads';
import { messageOf } from '../../base/errors.js';
import type { Job, Outcome } from './jobs.js';

async function perform(job: Job): Promise<string> {
  switch (job.kind) {
    case 'html':
      return (await import('./html.js')).htmlToMarkdown(job.html, job.url);
    case 'pdf':
      return (await import('./pdf.js')).pdfToText(job.bytes);
    case 'robots':
      return (await import('./robots-rules.js')).forbiddingLine(job.rules, job.url, job.userAgent);
  }
}

parentPort?.on('message', async (job: Job) => {
  const outcome: Outcome = await perform(job).then(
    (text) => ({ text }),
    (error) => ({ problem: messageOf(error) }),
  );
  parentPort?.postMessage(outcome);
});
