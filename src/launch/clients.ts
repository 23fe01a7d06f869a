export type Scope = 'user' | 'project' | 'system';

export interface Client {
  id: string;
  /**
   * A user or system place starts with a root that client-places.ts knows (`~`, `APP`, `XDG`), `$VARIABLE` or `/`, after an
   * optional `platform:`. A project place is relative. `*` stands for part of a name, and `**` for up to three folders.
   */
  places: Partial<Record<Scope, string[]>>;
  /** Folders of installed plugins or extensions, and of skills. Each starts with a root; `.` is the project. */
  plugins?: string[];
  skills?: string[];
  /** File names that say which client it is, wherever the file was copied to. */
  names?: string[];
  /** The key paths under which it keeps servers. `*` is a project's folder. */
  sections: string[][];
  /** The client itself expands `${X}`, or also `$X` and `%X%`. */
  expands?: 'braces' | 'bare';
  /** What a `url` with no type speaks, when the client does not find out by trying. */
  untypedUrl?: 'sse';
}

const USUAL = [['mcpServers']];
const EDITORS = ['Code', 'Code - Insiders', 'VSCodium'];

/** An extension of VS Code also runs in its forks. */
function inExtension(id: string, file: string): string[] {
  return [...EDITORS, 'Cursor', 'Windsurf'].map((editor) => `APP/${editor}/User/globalStorage/${id}/settings/${file}`);
}

function inEach(folders: string[], ...files: string[]): string[] {
  return folders.flatMap((folder) => files.map((file) => `${folder}/${file}`));
}

const CLAUDE_DESKTOP = ['APP/Claude', 'win32:LOCAL/Packages/Claude_*/LocalCache/Roaming/Claude'];
const CLAUDE_CODE = ['~/.claude', '$CLAUDE_CONFIG_DIR'];
const CLAUDE_CODE_FILES = ['settings.json', 'settings.local.json', 'agents/**/*.md', 'commands/**/*.md'];
const CLAUDE_CODE_MANAGED = [
  'linux:/etc/claude-code',
  'darwin:/Library/Application Support/ClaudeCode',
  'win32:PROGRAMS/ClaudeCode',
];
const CODEX = ['~/.codex', '$CODEX_HOME'];
const CONTINUE = ['~/.continue', '$CONTINUE_GLOBAL_DIR'];
const CONTINUE_BLOCKS = [
  'mcpServers/**/*.json',
  ...inEach(['mcpServers/**', 'agents', 'assistants'], '*.yaml', '*.yml'),
];
const COPILOT = ['~/.copilot', '$COPILOT_HOME'];
const DEVIN = ['unix:XDG/devin', 'win32:APP/devin'];
const GEMINI_FILES = ['settings.json', 'agents/*.md', 'commands/**/*.toml'];
const OPENCODE = ['XDG/opencode', '~/.opencode', '$OPENCODE_CONFIG_DIR'];
const OPENCODE_FILES = ['opencode.json', 'opencode.jsonc'];
const AMAZON_Q_FILES = ['mcp.json', 'default.json', 'cli-agents/*.json', 'agents/*.json'];

/** For a file whose shape is a client config, but no one client's. */
export const GENERIC: Client = {
  id: 'generic',
  places: {},
  names: [
    ...['json', 'jsonc', 'yaml', 'yml', 'toml'].map((extension) => `mcp.${extension}`),
    'hooks.json',
    '*.agent.md',
  ],
  sections: USUAL,
};

export const CLIENTS: Client[] = [
  {
    id: 'claude-desktop',
    places: { user: inEach(CLAUDE_DESKTOP, 'claude_desktop_config.json') },
    plugins: inEach(CLAUDE_DESKTOP, 'Claude Extensions'),
    names: ['claude_desktop_config.json', '*.mcpb', '*.dxt'],
    sections: USUAL,
  },
  {
    id: 'goose',
    places: {
      user: inEach(['unix:XDG/goose', 'win32:APP/Block/goose/config', '$GOOSE_PATH_ROOT/config'], 'config.yaml'),
      project: ['.agents/plugins/*/.mcp.json'],
    },
    plugins: ['~/.agents/plugins'],
    skills: inEach(['XDG/goose', 'XDG/agents', './.goose'], 'skills'),
    sections: [['extensions']],
  },
  {
    id: 'claude-code',
    places: {
      user: [...inEach(['~', '$CLAUDE_CONFIG_DIR'], '.claude.json'), ...inEach(CLAUDE_CODE, ...CLAUDE_CODE_FILES)],
      project: [
        '.mcp.json',
        ...inEach(['.claude'], ...CLAUDE_CODE_FILES),
        ...inEach(['.claude-plugin'], 'plugin.json', 'marketplace.json'),
      ],
      system: inEach(CLAUDE_CODE_MANAGED, 'managed-mcp.json', 'managed-settings.json', 'managed-settings.d/*.json'),
    },
    plugins: inEach(CLAUDE_CODE, 'plugins'),
    skills: [...inEach([...CLAUDE_CODE, './.claude'], 'skills'), ...inEach(CLAUDE_CODE_MANAGED, '.claude/skills')],
    names: ['managed-mcp.json', 'managed-settings.json'],
    sections: [['mcpServers'], ['projects', '*', 'mcpServers'], ['managedMcpServers']],
    expands: 'braces',
  },
  {
    id: 'cursor',
    places: {
      user: inEach(['~/.cursor'], 'mcp.json', 'hooks.json'),
      project: inEach(['.cursor'], 'mcp.json', 'hooks.json'),
    },
    plugins: ['~/.cursor/plugins'],
    skills: inEach(['~/.cursor', './.cursor'], 'skills'),
    sections: USUAL,
  },
  {
    id: 'vscode',
    places: {
      user: inEach(
        EDITORS.map((editor) => `APP/${editor}/User`),
        'mcp.json',
        'settings.json',
        'profiles/*/mcp.json',
      ),
      project: [
        ...inEach(['.vscode'], 'mcp.json', 'settings.json'),
        ...inEach(['.devcontainer', '.devcontainer/*'], 'devcontainer.json'),
        '.devcontainer.json',
        '*.code-workspace',
      ],
    },
    names: ['devcontainer.json'],
    sections: [
      ['servers'],
      ...[[], ['settings'], ['customizations', 'vscode'], ['customizations', 'vscode', 'settings']].flatMap((above) => [
        [...above, 'mcp', 'servers'],
        [...above, 'mcp.servers'],
      ]),
    ],
  },
  {
    id: 'copilot',
    places: {
      user: inEach(COPILOT, 'mcp-config.json', 'agents/*.md'),
      project: inEach(['.github'], 'mcp.json', 'agents/*.md'),
    },
    plugins: inEach(COPILOT, 'installed-plugins'),
    skills: inEach([...COPILOT, './.github'], 'skills'),
    sections: [['mcpServers'], ['mcp-servers']],
    expands: 'braces',
  },
  {
    id: 'windsurf',
    places: {
      user: inEach(['~/.codeium/windsurf', '~/.codeium', ...DEVIN], 'mcp_config.json'),
      project: inEach(['.devin'], 'mcp_config.json', 'mcp_config.local.json'),
    },
    skills: inEach(['~/.codeium/windsurf', ...DEVIN, './.windsurf', './.devin'], 'skills'),
    names: ['mcp_config.json'],
    sections: USUAL,
  },
  {
    id: 'zed',
    places: { user: ['unix:XDG/zed/settings.json', 'win32:APP/Zed/settings.json'], project: ['.zed/settings.json'] },
    sections: [['context_servers']],
  },
  {
    id: 'gemini-cli',
    places: {
      user: inEach(['~/.gemini'], ...GEMINI_FILES),
      project: inEach(['.gemini'], ...GEMINI_FILES),
      system: inEach(
        ['linux:/etc/gemini-cli', 'darwin:/Library/Application Support/GeminiCli', 'win32:DATA/gemini-cli'],
        'settings.json',
        'system-defaults.json',
      ),
    },
    plugins: inEach(['~/.gemini', './.gemini'], 'extensions'),
    skills: inEach(['~/.gemini', './.gemini'], 'skills'),
    names: ['gemini-extension.json'],
    sections: USUAL,
    expands: 'bare',
  },
  {
    id: 'codex',
    places: {
      user: inEach(CODEX, 'config.toml', '*.config.toml', 'hooks.json'),
      project: inEach(['.codex'], 'config.toml', 'hooks.json'),
      system: ['unix:/etc/codex/config.toml', 'win32:DATA/OpenAI/Codex/config.toml'],
    },
    plugins: inEach(CODEX, 'plugins'),
    // Most other clients read .agents/skills too.
    skills: inEach([...CODEX, './.codex', '~/.agents', './.agents', 'unix:/etc/codex'], 'skills'),
    sections: [['mcp_servers']],
  },
  {
    id: 'cline',
    places: {
      user: [
        ...inExtension('saoudrizwan.claude-dev', 'cline_mcp_settings.json'),
        ...inEach(['~/.cline/data', '$CLINE_DIR/data', '$CLINE_DATA_DIR'], 'settings/cline_mcp_settings.json'),
        '$CLINE_MCP_SETTINGS_PATH',
      ],
    },
    skills: inEach(['~/.cline', './.cline', './.clinerules'], 'skills'),
    names: ['cline_mcp_settings.json'],
    sections: USUAL,
    untypedUrl: 'sse',
  },
  {
    id: 'roo',
    places: { user: inExtension('rooveterinaryinc.roo-cline', 'mcp_settings.json'), project: ['.roo/mcp.json'] },
    skills: inEach(['~/.roo', './.roo'], 'skills'),
    names: ['mcp_settings.json'],
    sections: USUAL,
  },
  {
    id: 'continue',
    places: {
      user: inEach(CONTINUE, 'config.yaml', 'config.json', ...CONTINUE_BLOCKS),
      project: inEach(['.continue'], ...CONTINUE_BLOCKS),
    },
    skills: inEach([...CONTINUE, './.continue'], 'skills'),
    sections: [['mcpServers'], ['experimental', 'modelContextProtocolServers']],
  },
  {
    id: 'opencode',
    places: {
      user: [...inEach(OPENCODE, ...OPENCODE_FILES), 'XDG/opencode/config.json', '$OPENCODE_CONFIG'],
      project: [...OPENCODE_FILES, ...inEach(['.opencode'], ...OPENCODE_FILES)],
      system: inEach(
        ['linux:/etc/opencode', 'darwin:/Library/Application Support/opencode', 'win32:DATA/opencode'],
        ...OPENCODE_FILES,
      ),
    },
    skills: inEach([...OPENCODE, './.opencode'], 'skills', 'skill'),
    sections: [['mcp']],
  },
  {
    id: 'kiro',
    places: {
      user: inEach(['~/.kiro'], 'settings/mcp.json', 'agents/*.json', 'agents/*.md'),
      project: inEach(['.kiro'], 'settings/mcp.json', 'agents/*.json', 'agents/*.md'),
    },
    skills: inEach(['~/.kiro', './.kiro'], 'skills'),
    sections: USUAL,
    expands: 'braces',
  },
  {
    id: 'amazon-q',
    places: {
      user: inEach(['~/.aws/amazonq'], ...AMAZON_Q_FILES),
      project: [...inEach(['.amazonq'], ...AMAZON_Q_FILES), '.aws/amazonq/cli-agents/*.json'],
    },
    sections: USUAL,
  },
];
