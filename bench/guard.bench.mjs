// Requests a second for a 2 KB page on kept-alive connections, 16 at a time, with and without the guard.
import { Agent, request } from 'undici';
import { createGuard } from '../dist/guard/index.js';
import { comparison, rate, script, serve } from './guard/load.mjs';
import { compare } from './support/measure.mjs';

const ROUNDS = 41;

export default async function* measure() {
  const site = await serve([script('site.mjs')]);
  const url = site.url.href;
  const guard = createGuard({ allowAddresses: [site.url.hostname], timeoutMs: 60_000 });
  const agents = [new Agent(), new Agent()];
  const byDispatcher = (dispatcher) => () =>
    rate(2000, async () => (await (await request(url, { dispatcher })).body.text()).length);
  const byFetch = (download) => () => rate(600, async () => (await (await download(url)).text()).length);
  try {
    const dispatchers = {
      baseline: byDispatcher(agents[0]),
      control: byDispatcher(agents[1]),
      subject: byDispatcher(guard.dispatcher),
    };
    yield comparison('guarded dispatcher against plain undici', 0.95, await compare(ROUNDS, dispatchers));
    const fetches = { baseline: byFetch(fetch), subject: byFetch(guard.fetch) };
    yield comparison('guard.fetch against plain fetch', 0.85, await compare(ROUNDS, fetches));
  } finally {
    await Promise.all([guard.close(), ...agents.map((agent) => agent.destroy())]);
    site.stop();
  }
}
