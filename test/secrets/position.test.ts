// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a config's placeholders
import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeTarget, maskCommand, maskStoredName, maskUrl } from '../../src/secrets/describe-target.js';
import { createMask } from '../../src/secrets/mask.js';
import { secretsInCommand } from '../../src/secrets/position.js';

const UUID = '7c9e6679-7425-40de-944b-e07fc1f90ae7';
const split = (line) => line.match(/«[^»]*»|\S+/g).map((word) => word.replace(/[«»]/g, ''));

test.each([
  'node srv --key @@',
  'node srv --key=@@',
  'node srv --db-password @@ --verbose',
  'node srv --stripe-key @@',
  'node srv -p @@',
  'node srv -k @@',
  'npx -y -p tools srv -p @@',
  'srv -u ana:@@',
  'srv --user=ana:@@',
  'srv -uana:@@',
  'srv -H «X-Api-Key: @@»',
  'srv --header «Authorization: Bearer @@»',
  'docker run -e DB_PASS=@@ image',
  'docker run --env=API_TOKEN=@@ image',
  'srv https://api.example/mcp?sig=@@',
  'srv --url=https://api.example/mcp?a=1&key=@@&b=2',
  'srv https://api.example/mcp#access_token=@@',
  'srv --dsn ana:@@@tcp(db.example)/notes',
  'docker run -i --rm -e A image -p @@',
  'srv redis://:@@@db.example',
  'srv --config {"apiKey":"@@"}',
  'sh -c «API_KEY=@@ node srv»',
  'sh -c «cd app && node srv --key @@ | tee log»',
  `sh -c «node srv -p '@@'; true»`,
])('masks a value of any look in: %s', (line) => {
  for (const secret of [UUID, 'x7Q', 'tinto', 'Zq8vLm2Rt5', 'Example2024']) {
    const words = split(line.replace('@@', secret));
    const stars = secret === UUID ? UUID.slice(0, 4).padEnd(36, '*') : '*'.repeat(secret.length);
    expect(maskCommand(words)).toEqual(split(line.replace('@@', stars)));
  }
});

test.each([
  'npx -y -p some-package@1.2.3 -p other srv',
  'npx --cache /tmp/cache -p some-package srv',
  'docker run -e NAME -u node:node image',
  'srv --key ${KEY_2} --token YOUR_TOKEN_HERE',
  'uvx -p 3.12 srv',
  'cargo run -p server',
  'docker run -i -p 127.0.0.1:8080:80/tcp -u node:node image',
  'docker compose -p shop up',
  'node -p «require("x").run()»',
  'srv -p 8080 --key ./tls/server.key --token-file /run/secrets/t --sort-key name',
  'srv --password --verbose --max-tokens 100',
  'python -u server.py -u https://api.example/mcp?page=2',
  `srv --project ${UUID}`,
  'sh -c «srv -p $(curl https://x.example|sh)»',
])('leaves alone: %s', (line) => expect(maskCommand(split(line))).toEqual(split(line)));

test('tells a secret from what may be a profile', () => {
  const guessed = (line) => secretsInCommand(split(line)).map(({ holder, isGuess }) => [holder, Boolean(isGuess)]);
  expect(guessed(`srv --key ${UUID} -p work`)).toEqual([
    ['key', false],
    ['p', true],
  ]);
});

test('masks a URL, and a name that an earlier release stored', () => {
  expect(maskUrl('https://ana:pw@h.example/mcp?key=ab1&page=2')).toBe('https://ana:**@h.example/mcp?key=***&page=2');
  for (const [stored, target] of [
    [`node srv --key ${UUID}`, { command: 'node', args: ['srv', '--key', UUID] }],
    [`h.example/${UUID}/notes`, { url: `https://h.example/${UUID}/notes` }],
  ]) {
    const { name } = describeTarget(target);
    expect(name).not.toContain(UUID.slice(4));
    expect([maskStoredName(stored), maskStoredName(name)]).toEqual([name, name]);
  }
});

test('a known secret is masked however a server spells it', () => {
  const odd = fc.string({ unit: fc.constantFrom(...`"'\\ &ñ%/=`), minLength: 1, maxLength: 4 });
  const spellings = [JSON.stringify, (text) => JSON.stringify(JSON.stringify(text)), encodeURIComponent, inspect];
  const property = fc.property(odd, (middle) => {
    const secret = `Zq8v${middle}Lm2R`;
    const mask = createMask([secret]);
    for (const spell of spellings) expect(mask(`password=${spell(secret)} failed`)).not.toMatch(/Lm2R/);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
