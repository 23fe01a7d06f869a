import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip, type Zlib } from 'node:zlib';
import type { Deadline } from './deadline.js';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);
const MOST_CODINGS = 5;

/** Undoes Content-Encoding, only as fast as the result is read. An unknown coding leaves the body as it came. */
export function decompress(body: Readable, contentEncoding: string | string[] | undefined): Readable {
  if (!contentEncoding) return body;
  const codings = String(contentEncoding).toLowerCase().split(',').reverse();
  if (codings.length > MOST_CODINGS) throw new Error(`the body has more than ${MOST_CODINGS} content codings`);
  const decoders = codings.map((coding) => DECODERS.get(coding.trim()));
  if (!decoders.every((decoder) => decoder !== undefined)) return body;
  // An error destroys the last stream too, which is where the reader meets it.
  return decoders.reduce<Readable>((source, decoder) => pipeline(source, decoder(), () => {}), body);
}

/** A decoded body under its size cap and its deadline. */
export class CappedBody {
  /** There was more than the cap. */
  truncated = false;
  readonly #source: Readable;
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #deadline: Deadline;
  #room: number;

  constructor(source: Readable, maxBytes: number, deadline: Deadline) {
    this.#source = source;
    this.#chunks = source[Symbol.asyncIterator]();
    this.#deadline = deadline;
    this.#room = maxBytes;
  }

  /** The next bytes, or undefined at the end or at the cap. */
  async read(): Promise<Buffer | undefined> {
    if (this.truncated) return undefined;
    try {
      const { done, value } = await this.#deadline.race(this.#chunks.next());
      if (done) return void this.#deadline.end();
      const fitting = value.subarray(0, this.#room);
      this.#room -= fitting.length;
      if (fitting.length < value.length) {
        this.truncated = true;
        this.cancel();
      }
      return fitting.length > 0 ? fitting : this.read();
    } catch (error) {
      this.cancel();
      const isCut = (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR';
      // Servers label an empty body as compressed too.
      if (isCut && (this.#source as Readable & Zlib).bytesWritten === 0) return undefined;
      const { aborted, reason } = this.#deadline.signal;
      throw aborted ? reason : new TypeError('terminated', { cause: error });
    }
  }

  async readAll(): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for (let chunk = await this.read(); chunk; chunk = await this.read()) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  cancel(): void {
    this.#deadline.end();
    this.#source.destroy();
  }
}
