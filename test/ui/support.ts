import { request } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { CLI, scratch, start } from '../support/cli.js';

export const commandOf = (server) => server.words.map((word) => JSON.stringify(word)).join(' ');

export const fileSource = (name, content) => ({
  from: 'files',
  files: [
    { name, base64: Buffer.from(content instanceof Uint8Array ? content : JSON.stringify(content)).toString('base64') },
  ],
});

/** `atalaya ui` with a scratch home, which is also its working folder and holds its data. */
export async function startUi({ home = scratch(), args = [], env = {}, wrapper = [] } = {}) {
  const flags = ['--no-open', '--port', '0', '--data-dir', path.join(home, 'data'), ...args];
  const [program, ...words] = [...wrapper, process.execPath, CLI, 'ui', ...flags];
  const running = start(program, words, { cwd: home, env: { PATH: process.env.PATH, HOME: home, ...env } });
  const [url, origin, token] = await running.waitFor(/(http:\/\/127\.0\.0\.1:\d+)\/#token=(\S+)/);

  /** Unlike fetch, this sends Host, Origin and the path just as they are given. */
  const send = (method, route, { body, headers = { authorization: `Bearer ${token}` } } = {}) =>
    new Promise((resolve, reject) => {
      request(origin, { method, path: route, headers, agent: false }, async (response) => {
        const content = await text(response);
        resolve({
          status: response.statusCode,
          headers: response.headers,
          text: content,
          json: () => JSON.parse(content),
        });
      })
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  const get = async (route) => (await send('GET', `/api${route}`)).json();
  const post = async (route, body) => (await send('POST', `/api${route}`, { body })).json();

  async function settled(started) {
    let run = started;
    while (run.state === 'working' || run.state === 'cancelling')
      run = await get(`/runs/${run.id}?after=${run.revision}`);
    return run;
  }
  const begin = async (source, more = {}) => settled(await post('/runs', { kind: 'audit', source, ...more }));
  const answer = (run, chosen) => post(`/runs/${run.id}/answer`, { revision: run.revision, chosen });

  /** Runs to the end, agreeing to the first choice of each question, and opens the report. */
  async function complete(source, more) {
    let run = await begin(source, more);
    while (run.state === 'asking') run = await settled(await answer(run, [0]));
    if (run.state !== 'done') throw new Error(JSON.stringify(run));
    return { id: run.auditId, ...(await get(`/audits/${run.auditId}`)) };
  }

  function stop(signal = 'SIGINT') {
    running.child.kill(signal);
    return running.done;
  }
  const history = path.join(home, 'data/history');
  return { url, origin, token, home, history, send, get, post, settled, begin, answer, complete, stop };
}
