import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allocate, multiply, propagate } from '../../src/detect/prose/kernels.js';

const [MOST_ROWS, MOST_COLUMNS] = [24, 9];
const SIZE = MOST_ROWS * (MOST_COLUMNS + 1);
const [matrix, gradients, input, output, errors, inputErrors] = Array.from({ length: 6 }, () => allocate(SIZE));

// Small whole numbers add up exactly in any order.
const numbers = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: SIZE, maxLength: SIZE });
const shapes = [fc.constantFrom(8, 16, MOST_ROWS), fc.integer({ min: 1, max: MOST_COLUMNS })];
const sum = (length, term) => Array.from({ length }, (_, index) => term(index)).reduce((a, b) => a + b, 0);
const padded = (length, value) => Array.from({ length: SIZE }, (_, index) => (index < length ? value(index) + 0 : 0));

test('multiply agrees with plain arithmetic, and writes nothing past its output', () => {
  const property = fc.property(...shapes, numbers, numbers, (rows, columns, weights, values) => {
    matrix.set(weights);
    input.set(values);
    multiply(matrix.byteOffset, rows, columns, input.byteOffset, output.fill(0).byteOffset);
    expect([...output]).toEqual(
      padded(
        rows,
        (row) => sum(columns, (at) => weights[at * rows + row] * values[at]) + weights[columns * rows + row],
      ),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('propagate agrees with plain arithmetic', () => {
  const property = fc.property(...shapes, numbers, numbers, numbers, (rows, columns, weights, values, slopes) => {
    matrix.set(weights);
    input.set(values);
    errors.set(slopes);
    const addresses = [input, errors, inputErrors.fill(0)].map((array) => array.byteOffset);
    propagate(matrix.byteOffset, gradients.fill(0).byteOffset, rows, columns, ...addresses);
    expect([...gradients]).toEqual(padded(rows * columns, (at) => values[Math.floor(at / rows)] * slopes[at % rows]));
    expect([...inputErrors]).toEqual(
      padded(columns, (at) => sum(rows, (row) => weights[at * rows + row] * slopes[row])),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
