import { MIMEType } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';

/** Undefined when the header is missing or malformed. */
export function parseContentType(contentType: string): MIMEType | undefined {
  try {
    return new MIMEType(contentType);
  } catch {
    return undefined;
  }
}

/** By the HTML standard: the byte order mark, then the header's charset, then a page's `<meta>`. */
export function decodeText(bytes: Uint8Array, contentType: string): string {
  const type = parseContentType(contentType);
  const encoding = sniffEncoding(bytes, {
    transportLayerEncodingLabel: type?.params.get('charset') ?? undefined,
    xml: type !== undefined && !type.subtype.includes('html'),
    defaultEncoding: 'UTF-8',
  });
  return legacyHookDecode(bytes, encoding);
}
