import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type { Entry, ZipFile } from 'yauzl';
import { messageOf } from '../../base/errors.js';
import { decodeText } from '../../base/read-text.js';

const LARGEST_MANIFEST = 1024 * 1024;

/** A packed extension for Claude Desktop. `.dxt` is its older name. */
export function isBundle(file: string): boolean {
  return /\.(mcpb|dxt)$/i.test(file);
}

async function readManifest(zip: ZipFile): Promise<Buffer> {
  const manifests: Entry[] = [];
  await new Promise((resolve, reject) => {
    zip.on('error', reject).on('end', resolve);
    zip.on('entry', (entry: Entry) => /^(\.\/)*manifest\.json$/i.test(entry.fileName) && manifests.push(entry));
  });
  const [manifest, another] = manifests;
  if (!manifest) throw new Error('it holds no manifest.json');
  if (another) throw new Error('it holds manifest.json twice, and unpackers disagree on which counts');
  if (manifest.uncompressedSize > LARGEST_MANIFEST) throw new Error('its manifest.json is larger than 1 MiB');
  return buffer(await promisify<Entry, NodeJS.ReadableStream>(zip.openReadStream).call(zip, manifest));
}

/** The text of the manifest in a bundle, given by its path or its bytes. Nothing is unpacked to the disk. */
export async function manifestOfBundle(bundle: string | Uint8Array): Promise<string> {
  const { default: yauzl } = await import('yauzl');
  // The entries are listed only once someone listens, and the file stays open for the one that is read.
  const options = { autoClose: false, lazyEntries: true };
  let zip: ZipFile | undefined;
  try {
    const opened = await new Promise<ZipFile>((resolve, reject) => {
      const done = (error: Error | null, result: ZipFile): void => (error ? reject(error) : resolve(result));
      if (typeof bundle === 'string') yauzl.open(bundle, options, done);
      else yauzl.fromBuffer(Buffer.from(bundle), options, done);
    });
    zip = opened.on('entry', () => opened.readEntry());
    const reading = readManifest(opened);
    opened.readEntry();
    return decodeText(await reading);
  } catch (error) {
    throw zip || !Object.hasOwn(Object(error), 'code')
      ? new Error(`it is not a valid bundle: ${messageOf(error)}`)
      : error;
  } finally {
    zip?.close();
  }
}
