import { CLI, interleaved, timeNode } from './support/measure.mjs';

// Variables such as NODE_EXTRA_CA_CERTS slow a bare Node down, which would flatter the ratio.
const env = { PATH: process.env.PATH };
const BARE = ['-e', ''];

export default async function* measure() {
  const { bare, wrapped } = await interleaved(21, {
    bare: () => timeNode(BARE, { env }),
    wrapped: () => timeNode([CLI, 'run', '--require-sealed', '--', process.execPath, ...BARE], { env }),
  });
  yield {
    name: 'what a sealed `run` adds, in start-ups of a bare Node process',
    value: (wrapped - bare) / bare,
    atMost: 3,
    detail: `${wrapped.toFixed(0)} ms against ${bare.toFixed(0)} ms`,
  };
}
