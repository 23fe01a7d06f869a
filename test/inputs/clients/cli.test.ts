import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { atalaya, scratch } from '../../support/cli.js';
import { TOKEN } from './support.js';

test('--no-connect starts and contacts nothing, which --yes does', async () => {
  let requests = 0;
  const remote = createServer((_, response) => response.writeHead(500).end(String(++requests)));
  await new Promise((resolve) => remote.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void remote.close());
  const url = `http://127.0.0.1:${remote.address().port}/mcp`;
  const mcpServers = {
    local: { command: process.execPath, args: ['touch.cjs', `--token=${TOKEN}`] },
    remote: { url },
    helped: { url, headersHelper: 'touch helped' },
  };
  const cwd = scratch({
    'app/.mcp.json': { mcpServers },
    'app/touch.cjs': 'require("fs").writeFileSync("started", ""); console.error(process.argv)',
  });
  const run = (flag) => atalaya(['audit', 'app/.mcp.json', flag, '--format', 'json'], { cwd });

  const checked = await run('--no-connect');
  expect(JSON.parse(checked.stdout).servers.map(({ transport }) => transport)).toEqual(['stdio', 'http', 'http']);
  expect([checked.code, requests, existsSync(`${cwd}/app/started`)]).toEqual([1, 0, false]);

  const connected = await run('--yes');
  expect([requests > 0, existsSync(`${cwd}/app/started`), existsSync(`${cwd}/app/helped`)]).toEqual([
    true,
    true,
    false,
  ]);
  expect(JSON.stringify([checked, connected])).not.toContain(TOKEN.slice(4));
});
