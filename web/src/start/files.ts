import { useEffect, useEffectEvent, useState } from 'react';
import { MAX_BYTES, TOO_LARGE } from '../../../src/base/limits.js';

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',').at(1) ?? '');
    reader.onerror = () => reject(new Error(`${file.name} could not be read. If it is a folder, drop the files in it`));
    reader.readAsDataURL(file);
  });
}

export async function encodeFiles(files: readonly File[]): Promise<{ name: string; base64: string }[]> {
  if (files.length === 0) throw new Error('choose a file first');
  if (files.reduce((total, { size }) => total + size, 0) > MAX_BYTES) throw new Error(`the upload ${TOO_LARGE}`);
  return Promise.all(files.map(async (file) => ({ name: file.name, base64: await base64Of(file) })));
}

/** Takes files that are dropped anywhere on the page, and says whether some are held over it. */
export function useDrop(onFiles: (files: File[]) => void): boolean {
  const [isOver, setOver] = useState(false);
  const take = useEffectEvent(onFiles);
  useEffect(() => {
    const stop = new AbortController();
    function handle(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover');
      if (event.type === 'drop') take([...event.dataTransfer.files]);
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, handle, stop);
    return () => stop.abort();
  }, []);
  return isOver;
}
