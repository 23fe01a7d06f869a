import { readFileSync } from 'node:fs';

/** See kernels.wat. Arrays are given by byte address. */
interface Kernels {
  memory: { buffer: ArrayBuffer };
  multiply(matrix: number, rows: number, columns: number, input: number, output: number): void;
  propagate(
    matrix: number,
    gradients: number,
    rows: number,
    columns: number,
    input: number,
    errors: number,
    inputErrors: number,
  ): void;
}

/** Node has it, but TypeScript declares it only together with the DOM. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernels };
};

const FILE = new URL('../../../model/kernels.wasm', import.meta.url);

export const { memory, multiply, propagate } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(FILE)))
  .exports;

let used = 0;

/** An array that the kernels can reach, at its `byteOffset`. It is never freed. */
export function allocate(length: number): Float32Array {
  const array = new Float32Array(memory.buffer, used, length);
  used += array.byteLength;
  return array;
}
