import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { clientOfPath, discoverConfigs } from '../../../src/inputs/clients/discover.js';
import { CLIENTS } from '../../../src/launch/clients.js';
import { scratch } from '../../support/cli.js';

const machine = (root, more = {}) => ({
  home: `${root}/home`,
  cwd: `${root}/project`,
  systemRoot: root,
  env: {},
  ...more,
});

const existing = (root, tried) =>
  Object.fromEntries(
    tried.filter(({ config }) => existsSync(config)).map(({ config, client }) => [path.relative(root, config), client]),
  );

const EVERYWHERE = {
  'home/.claude.json': 'claude-code',
  'home/.cursor/mcp.json': 'cursor',
  'home/.codex/work.config.toml': 'codex',
  'home/.config/opencode/opencode.jsonc': 'opencode',
  'home/.aws/amazonq/cli-agents/dev.json': 'amazon-q',
  'project/.continue/mcpServers/a.yaml': 'continue',
  'project/.agents/plugins/notes/.mcp.json': 'goose',
  'project/.kiro/settings/mcp.json': 'kiro',
};

test.each([
  [
    'linux',
    { 'home/.config/Code/User/profiles/1a/mcp.json': 'vscode', 'etc/claude-code/managed-mcp.json': 'claude-code' },
  ],
  [
    'darwin',
    {
      'home/Library/Application Support/Claude/claude_desktop_config.json': 'claude-desktop',
      'home/.config/zed/settings.json': 'zed',
      'Library/Application Support/GeminiCli/settings.json': 'gemini-cli',
    },
  ],
  [
    'win32',
    {
      'home/AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json': 'claude-desktop',
      'home/AppData/Roaming/Block/goose/config/config.yaml': 'goose',
      'ProgramData/OpenAI/Codex/config.toml': 'codex',
    },
  ],
])('on %s it finds user, project and system configs, and tries every client', async (platform, own) => {
  const files = { ...EVERYWHERE, ...own };
  const root = scratch({ ...files, 'home/.codex/notes.txt': '' });
  const tried = await discoverConfigs(machine(root, { platform }));
  expect(existing(root, tried)).toEqual(files);
  expect(new Set(tried.map(({ client }) => client)).size).toBe(CLIENTS.length);
  expect(tried.filter(({ config }) => !config.startsWith(root))).toEqual([]);
  for (const [file, client] of Object.entries(files)) expect(clientOfPath(file)).toBe(client);
});

test('variables move a config', async () => {
  const files = { 'c/.claude.json': 'claude-code', 'x/zed/settings.json': 'zed', 'o.json': 'opencode' };
  const root = scratch(files);
  const env = { CLAUDE_CONFIG_DIR: `${root}/c`, XDG_CONFIG_HOME: `${root}/x`, OPENCODE_CONFIG: `${root}/o.json` };
  expect(existing(root, await discoverConfigs(machine(root, { platform: 'linux', env })))).toEqual(files);
});

test.each(['home', 'link'])('no file is tried twice when the project is the home folder (%s)', async (folder) => {
  const root = scratch({ 'home/.cursor/mcp.json': {} });
  symlinkSync(`${root}/home`, `${root}/link`);
  const tried = await discoverConfigs(machine(root, { cwd: `${root}/${folder}` }));
  expect(Object.values(existing(root, tried))).toEqual(['cursor']);
  expect(new Set(tried.map(({ config }) => config)).size).toBe(tried.length);
});

test.each([
  ['C:\\Users\\Ana\\repo\\.VSCode\\MCP.json', 'vscode'],
  ['backup/cline_mcp_settings.json', 'cline'],
  ['docs/mcp.json', 'generic'],
  ['app/settings.json', undefined],
  ['app/config.toml', undefined],
  ['my.mcp.json.bak', undefined],
])('%s is of %s', (file, client) => {
  expect(clientOfPath(file)).toBe(client);
});
