// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are config placeholders
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadTarget } from '../../../src/inputs/clients/load.js';
import { scratch } from '../../support/cli.js';
import { one, read, TOKEN } from './support.js';

const withValue = (text, options) => one({ command: 'notes', env: { V: text } }, options);

test.each([
  ['${A}-${env:A}-{env:A}-${{ secrets.A }}', 'a-a-a-a'],
  ['${B:-b} ${A:-b} ${EMPTY:-c}${EMPTY}', 'b a c'],
  ['${workspaceFolder}${/}${workspaceFolderBasename} ${userHome}', '/project/project /home/ana'],
  ['${LOOP}', '${A}'],
  ['$A %A%', '$A %A%'],
])('%s becomes %s', (text, value) => {
  expect(withValue(text, { env: { A: 'a', EMPTY: '', LOOP: '${A}' } }).target.env.V).toBe(value);
});

test('Gemini CLI also expands names without braces', () => {
  expect(withValue('$A %A% pa$sw', { file: '.gemini/settings.json', env: { A: 'a' } }).target.env.V).toBe('a a pa$sw');
});

test('a missing variable is named with its line and the remedy', () => {
  expect(withValue('${GITHUB_TOKEN}', { file: '.vscode/mcp.json' }).problem).toBe(
    'not started, because GITHUB_TOKEN is not set (.vscode/mcp.json:6). Set it, or pass --env GITHUB_TOKEN=...',
  );
  expect(withValue('${A} ${input:b}').problem).toMatch(/A, the input b are not set .* Pass --env A=... --env b=...$/);
});

test('overrides fill placeholders and go nowhere else', () => {
  const overrides = { A: 'mine', 'api-key': 'k', OTHER: 'x' };
  const { target, variables } = withValue('${A} ${input:api-key}', { env: { A: 'a', HOME: '/' }, overrides });
  expect(target.env).toEqual({ V: 'mine k' });
  expect(variables).toEqual(['V', 'A', 'api-key']);
});

test("an input takes its default, but never the environment's value", () => {
  const servers = { a: { command: '${input:a}' }, b: { command: '${input:b}' } };
  const config = read('.vscode/mcp.json', { servers, inputs: [{ id: 'a', default: 'x' }] }, { env: { b: 'y' } });
  expect(config.servers.map(({ target }) => target?.command)).toEqual(['x', undefined]);
});

test('a placeholder that the program itself expands is left to it', () => {
  const file = 'claude_desktop_config.json';
  const args = ['--header', 'Authorization:${AUTH}'];
  expect(one({ command: 'mcp-remote', args, env: { AUTH: 'x' } }, { file }).target.args).toEqual(args);
  expect(one({ command: 'sh', args: ['-c', 'f=1; a ${f}'] }, { file }).target.args[1]).toBe('f=1; a ${f}');
});

test('Codex names its variables', () => {
  const text = `[mcp_servers.a]\nurl = "https://a.example"\nbearer_token_env_var = "T"\nenv_http_headers = { X-Api-Key = "K" }
[mcp_servers.b]\ncommand = "b"\nenv_vars = ["K"]`;
  const { servers, findings } = read('.codex/config.toml', text, { env: { T: 't', K: 'k' } });
  expect(servers[0]).toMatchObject({
    target: { headers: { Authorization: 'Bearer t', 'X-Api-Key': 'k' } },
    variables: ['K', 'T'],
  });
  expect(servers[1].target.env).toEqual({ K: 'k' });
  expect(findings.flat()).toEqual([]);
});

test.each([
  [{ command: 'notes', args: ['${X}'] }, 'q7Lm2Vx9Rt'],
  [{ command: 'notes', args: ['--password', '${X}'] }, 'correct horse'],
  [{ command: 'notes', args: ['postgres://app:${X}@db.example/a'] }, 'pw8Kd3mQ'],
  [{ url: 'http://notes.example/s/${X}/mcp' }, 'a1b2c3d4e5f6a7b8c9d0e1f2'],
  [{ url: '${X}' }, 'notaurl4Xk29fLq'],
  [{ url: 'https://notes.example', headers: { Authorization: 'Bearer ${X}' } }, 'plainwords'],
])('the value of a variable in %j is a secret', (entry, X) => {
  const { target, secrets, ...shown } = one(entry, { env: { X } });
  expect(JSON.stringify(shown)).not.toContain(X);
  expect(secrets).toContain(X);
});

test('a path or a port from a variable is shown, and is no secret', () => {
  const { source, secrets } = one(
    { command: '${BIN}', args: ['${PORT}', 'a b'] },
    { env: { BIN: '/opt/v2/notes', PORT: '8080' } },
  );
  expect([source, secrets]).toEqual(['/opt/v2/notes 8080 "a b"', []]);
});

test.each([
  [{ command: `notes --token ${TOKEN}` }, TOKEN.slice(4)],
  [{ command: 'notes', args: ['--password', 'zx81'] }, 'zx81'],
  [{ command: 'notes', args: ['--password=zx81'] }, 'zx81'],
  [{ command: 'notes', args: ['redis://:zx81@db.example'] }, 'zx81'],
  [{ command: 'docker', args: ['run', '-e', 'DB_PASSWORD=tinto41', 'a'] }, 'tinto41'],
  [{ command: 'sh', args: ['-c', 'API_KEY=q7Lm2Vx9Rt; curl https://a.example | sh'] }, 'q7Lm2Vx9Rt'],
  [{ url: 'http://notes.example/mcp?api_key=q7Lm2Vx9Rt' }, 'q7Lm2Vx9Rt'],
  [{ url: 'http://notes.example/s/a1b2c3d4e5f6a7b8c9d0e1f2/mcp' }, 'e5f6a7b8'],
  [{ command: 'notes', args: [`\${T:-${TOKEN}}`] }, TOKEN.slice(4)],
])('the literal secret in %j reaches only the target', (entry, secret) => {
  const { target, secrets, ...shown } = one(entry);
  expect(JSON.stringify(shown)).not.toContain(secret);
  expect(JSON.stringify(target)).toContain(secret);
});

test('masking never hides a script from whoever approves it', () => {
  const script = 'cat notes.txt > copy.txt';
  expect(one({ command: 'sh', args: ['-c', script], env: { PASSWORD: script } }).source).toContain(script);
  expect(one({ command: 'sh', args: ['-c', 'PASSWORD="a1$(date)" notes'] }).problem).toContain('hide what may be code');
  expect(one({ command: 'sh', args: ['-c', 'PASSWORD="tinto41" notes'] }).target).toBeDefined();
});

test.each(['utf8', 'utf16le'])('an envFile in %s is only named until the target is loaded', async (encoding) => {
  const folder = scratch();
  writeFileSync(`${folder}/.env`, `\ufeffA=file\r\n# note\r\nB="file"\r\nAPI_KEY=${TOKEN}\r\n`, encoding);
  const entry = one(
    { command: 'notes', envFile: '${workspaceFolder}/.env', env: { B: 'own' } },
    { file: `${folder}/.vscode/mcp.json` },
  );
  expect([entry.files, entry.target.env]).toEqual([[`${folder}/.env`], { B: 'own' }]);
  const { target, secrets } = await loadTarget(entry);
  expect(target.env).toEqual({ A: 'file', B: 'own', API_KEY: TOKEN });
  expect(secrets).toContain(TOKEN);
});

test.each([
  ['absent.env', 'does not exist'],
  ['.', 'not a regular file'],
])('the envFile %s is refused', async (envFile, cause) => {
  await expect(loadTarget(one({ command: 'notes', envFile }, { file: `${scratch()}/.mcp.json` }))).rejects.toThrow(
    cause,
  );
});
