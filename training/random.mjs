/** A seeded xorshift generator of numbers in [0, 1). */
export function createRandom(seed) {
  const state = Int32Array.of(Math.imul(seed + 1, 0x9e3779b1) | 1);
  return () => {
    state[0] ^= state[0] << 13;
    state[0] ^= state[0] >>> 17;
    state[0] ^= state[0] << 5;
    return (state[0] >>> 0) / 2 ** 32;
  };
}

export const pick = (values, random) => values[Math.floor(random() * values.length)];

export function shuffled(values, random) {
  const copy = [...values];
  for (let index = copy.length - 1; index > 0; index--) {
    const other = Math.floor(random() * (index + 1));
    [copy[index], copy[other]] = [copy[other], copy[index]];
  }
  return copy;
}
