import { extractText, getDocumentProxy } from 'unpdf';

export async function pdfToText(bytes: Uint8Array): Promise<string> {
  const document = await getDocumentProxy(bytes, { verbosity: 0, isEvalSupported: false });
  try {
    const { text: pages } = await extractText(document);
    const text = pages.join('\n\n').trim();
    if (!text) throw new Error('it holds no text, and may be a scan');
    return text;
  } finally {
    await document.loadingTask.destroy();
  }
}
