import { fileURLToPath } from 'node:url';
import { extractText, getDocumentProxy } from 'unpdf';

// Chinese, Japanese and Korean fonts name a standard character map, and without it PDF.js drops their text in silence.
const CHARACTER_MAPS = { cMapUrl: `${fileURLToPath(new URL('cmaps', import.meta.url))}/`, cMapPacked: true };

export async function pdfToText(bytes: Uint8Array): Promise<string> {
  const document = await getDocumentProxy(bytes, { verbosity: 0, isEvalSupported: false, ...CHARACTER_MAPS });
  try {
    const { text: pages } = await extractText(document);
    const text = pages.join('\n\n').trim();
    if (!text) throw new Error('it holds no text, and may be a scan');
    return text;
  } finally {
    await document.loadingTask.destroy();
  }
}
