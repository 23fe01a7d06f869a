import path from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { childEnv, PUBLIC, startNetwork } from '../guard/support/network.js';
import { proxyCommand } from '../proxy/support.js';
import { connectTo } from '../servers/fetch/support.js';
import { ROOT, start } from '../support/cli.js';
import { needs, venv } from '../support/needs.js';

async function checkExample(command, script, variables) {
  const network = await startNetwork();
  const env = childEnv(undefined, variables);
  const transport = new StdioClientTransport({ command, args: [path.join(ROOT, script)], env, stderr: 'ignore' });
  const { call } = await connectTo(transport, 'legacy');
  const read = (url) => call('read_page', { url });

  expect(await read(network.redirect('/'))).toEqual({ isError: false, text: 'public page' });
  for (const url of [...network.inward, network.redirect(network.inward[0])]) {
    expect(await read(url), url).toEqual({ isError: true, text: expect.stringContaining('address') });
  }
  expect(await read(network.url('/loop'))).toEqual({
    isError: true,
    text: expect.stringContaining('more than 3 times'),
  });
  expect((await read(network.url('/endless'))).text).toHaveLength(200_000);
  expect(network.canaryConnections()).toBe(0);
}

test('the TypeScript example compiles against the package, and is guarded', async () => {
  const compiled = await start(path.join(ROOT, 'node_modules/.bin/tsc'), ['-p', 'examples/typescript'], { cwd: ROOT })
    .done;
  expect(compiled).toMatchObject({ code: 0, stdout: '' });
  await checkExample(process.execPath, 'examples/typescript/dist/server.js', { ALLOW_ADDRESSES: PUBLIC });
});

test('the Python example is guarded by the proxy, whatever NO_PROXY says', async (context) => {
  needs(context, 'python');
  const proxy = await proxyCommand();
  await checkExample(venv('python'), 'examples/python/server.py', { ATALAYA_PROXY: proxy.url, NO_PROXY: '*' });
});
