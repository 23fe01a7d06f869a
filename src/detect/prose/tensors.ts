import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../../base/errors.js';

/** A file in the safetensors format: the length of a JSON header, the header, and the arrays that it lists. */
export interface TensorFile {
  metadata: Record<string, string>;
  get<T>(name: string, type: ArrayType<T>): T;
}

interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

export function modelPath(name: string): string {
  return fileURLToPath(new URL(`../../../model/${name}`, import.meta.url));
}

/** Hands a file of model/ to `take`. Whatever goes wrong in there is reported as damage to that file. */
export function readTensors<T>(name: string, take: (file: TensorFile) => T): T {
  try {
    const bytes = readFileSync(modelPath(name));
    const dataStart = 8 + bytes.readUInt32LE(0);
    const header = JSON.parse(bytes.toString('utf8', 8, dataStart));
    return take({
      metadata: header.__metadata__ ?? {},
      get(tensor, type) {
        const [start, end] = header[tensor].data_offsets;
        return new type(bytes.buffer, bytes.byteOffset + dataStart + start, (end - start) / type.BYTES_PER_ELEMENT);
      },
    });
  } catch (error) {
    throw new Error(`model/${name} cannot be used: ${messageOf(error)}. Install Atalaya again`, { cause: error });
  }
}
