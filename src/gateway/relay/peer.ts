import type { Readable, Writable } from 'node:stream';
import { MAX_BYTES } from '../../base/limits.js';

/** Stands for a line that was skipped because it is over the limit. */
export const LINE_TOO_LONG = Symbol('line too long');

/** One side of the relay: the client, or the server. */
export interface Peer {
  lines: AsyncIterable<string | typeof LINE_TOO_LONG>;
  /** Resolves when the peer can take more. */
  send(line: string): Promise<void> | undefined;
  /** Says that nothing more will be sent. `answered` resolves when no request waits any longer. */
  end(answered: Promise<void>): void;
}

const LINE_FEED = 0x0a;

/** `node:readline` has no limit on a line's length, and also ends a line at characters that JSON allows in a string. */
async function* linesOf(input: Readable): Peer['lines'] {
  const decoder = new TextDecoder();
  let parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of input as AsyncIterable<Buffer>) {
    for (let start = 0; start < chunk.length; ) {
      const found = chunk.indexOf(LINE_FEED, start);
      const end = found < 0 ? chunk.length : found;
      const wasTooLong = size > MAX_BYTES;
      size += end - start;
      if (size <= MAX_BYTES) parts.push(chunk.subarray(start, end));
      else if (!wasTooLong) {
        parts = [];
        yield LINE_TOO_LONG;
      }
      start = end + 1;
      if (found < 0) break;
      const line = decoder.decode(Buffer.concat(parts.splice(0)));
      size = 0;
      if (line.trim()) yield line;
    }
  }
  if (parts.length > 0) yield decoder.decode(Buffer.concat(parts));
}

export function streamPeer(input: Readable, output: Writable): Peer {
  // A peer that has stopped reading is noticed by the end of its own output.
  output.on('error', () => {});
  return {
    lines: linesOf(input),
    send(line) {
      let onWritten = (): void => {};
      if (output.write(`${line}\n`, () => onWritten())) return undefined;
      return new Promise((resolve) => {
        onWritten = resolve;
      });
    },
    end: () => void output.end(),
  };
}
