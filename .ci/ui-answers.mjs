// Checks that the `atalaya` on PATH serves its prebuilt page and the script that the page names.
import assert from 'node:assert';
import { spawn } from 'node:child_process';

const ui = spawn('atalaya', ['ui', '--port', '0', '--no-open', '--data-dir', 'ui-data'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
try {
  let printed = '';
  for await (const chunk of ui.stdout.iterator({ destroyOnReturn: false })) {
    printed += chunk;
    if (/http:\S+\s/.test(printed)) break;
  }
  const [url] = printed.match(/http:\S+/);
  const [, script] = (await (await fetch(url)).text()).match(/<script[^>]* src="([^"]+)"/);
  assert.match((await fetch(new URL(script, url))).headers.get('content-type'), /javascript/);
} finally {
  ui.kill();
}
