export type Scope = 'user' | 'project' | 'system';

export interface Client {
  id: string;
  /**
   * A user or system place starts with a root that client-places.ts knows (`~`, `APP`, `XDG`), `$VARIABLE` or `/`, after an
   * optional `platform:`. A project place is relative. `*` stands for part of a name.
   */
  places: Partial<Record<Scope, string[]>>;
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

/** For a file whose shape is a client config, but no one client's. */
export const GENERIC: Client = {
  id: 'generic',
  places: {},
  names: ['json', 'jsonc', 'yaml', 'yml', 'toml'].map((extension) => `mcp.${extension}`),
  sections: USUAL,
};

export const CLIENTS: Client[] = [
  {
    id: 'claude-desktop',
    places: {
      user: [
        'APP/Claude/claude_desktop_config.json',
        'win32:LOCAL/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json',
      ],
    },
    names: ['claude_desktop_config.json'],
    sections: USUAL,
  },
  {
    id: 'goose',
    places: {
      user: ['unix:XDG/goose/config.yaml', 'win32:APP/Block/goose/config/config.yaml'],
      project: ['.agents/plugins/*/.mcp.json'],
    },
    sections: [['extensions']],
  },
  {
    id: 'claude-code',
    places: {
      user: [
        '~/.claude.json',
        '~/.claude/settings.json',
        '~/.claude/settings.local.json',
        '$CLAUDE_CONFIG_DIR/.claude.json',
        '$CLAUDE_CONFIG_DIR/settings.json',
      ],
      project: ['.mcp.json', '.claude/settings.json', '.claude/settings.local.json'],
      system: ['managed-mcp.json', 'managed-settings.json', 'managed-settings.d/*.json'].flatMap((file) => [
        `linux:/etc/claude-code/${file}`,
        `darwin:/Library/Application Support/ClaudeCode/${file}`,
        `win32:PROGRAMS/ClaudeCode/${file}`,
      ]),
    },
    names: ['managed-mcp.json', 'managed-settings.json'],
    sections: [['mcpServers'], ['projects', '*', 'mcpServers'], ['managedMcpServers']],
    expands: 'braces',
  },
  { id: 'cursor', places: { user: ['~/.cursor/mcp.json'], project: ['.cursor/mcp.json'] }, sections: USUAL },
  {
    id: 'vscode',
    places: {
      user: EDITORS.flatMap((editor) =>
        ['mcp.json', 'settings.json', 'profiles/*/mcp.json'].map((file) => `APP/${editor}/User/${file}`),
      ),
      project: ['.vscode/mcp.json', '.vscode/settings.json'],
    },
    sections: [['servers'], ['mcp', 'servers'], ['mcp.servers']],
  },
  {
    id: 'windsurf',
    places: { user: ['~/.codeium/windsurf/mcp_config.json'] },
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
      user: ['~/.gemini/settings.json'],
      project: ['.gemini/settings.json'],
      system: ['settings.json', 'system-defaults.json'].flatMap((file) => [
        `linux:/etc/gemini-cli/${file}`,
        `darwin:/Library/Application Support/GeminiCli/${file}`,
        `win32:DATA/gemini-cli/${file}`,
      ]),
    },
    sections: USUAL,
    expands: 'bare',
  },
  {
    id: 'codex',
    places: {
      user: ['~/.codex', '$CODEX_HOME'].flatMap((folder) => [`${folder}/config.toml`, `${folder}/*.config.toml`]),
      project: ['.codex/config.toml'],
      system: ['unix:/etc/codex/config.toml', 'win32:DATA/OpenAI/Codex/config.toml'],
    },
    sections: [['mcp_servers']],
  },
  {
    id: 'cline',
    places: {
      user: [
        ...inExtension('saoudrizwan.claude-dev', 'cline_mcp_settings.json'),
        '~/.cline/data/settings/cline_mcp_settings.json',
      ],
    },
    names: ['cline_mcp_settings.json'],
    sections: USUAL,
    untypedUrl: 'sse',
  },
  {
    id: 'roo',
    places: { user: inExtension('rooveterinaryinc.roo-cline', 'mcp_settings.json'), project: ['.roo/mcp.json'] },
    names: ['mcp_settings.json'],
    sections: USUAL,
  },
  {
    id: 'continue',
    places: {
      user: ['config.yaml', 'mcpServers/*.yaml', 'mcpServers/*.yml', 'mcpServers/*.json'].map(
        (file) => `~/.continue/${file}`,
      ),
      project: ['yaml', 'yml', 'json'].map((extension) => `.continue/mcpServers/*.${extension}`),
    },
    sections: USUAL,
  },
  {
    id: 'opencode',
    places: {
      user: ['XDG/opencode/opencode.json', 'XDG/opencode/opencode.jsonc', '$OPENCODE_CONFIG'],
      project: ['opencode.json', 'opencode.jsonc'],
    },
    sections: [['mcp']],
  },
  {
    id: 'kiro',
    places: { user: ['~/.kiro/settings/mcp.json'], project: ['.kiro/settings/mcp.json'] },
    sections: USUAL,
    expands: 'braces',
  },
  {
    id: 'amazon-q',
    places: {
      user: ['mcp.json', 'cli-agents/*.json', 'agents/default.json'].map((file) => `~/.aws/amazonq/${file}`),
      project: ['.amazonq/mcp.json', '.amazonq/cli-agents/*.json', '.amazonq/agents/default.json'],
    },
    sections: USUAL,
  },
];

export function splitPlace(place: string, scope: Scope): { system?: string; root: string; segments: string[] } {
  const [, system, rest = ''] = /^(?:(\w+):)?(.*)$/.exec(place) ?? [];
  const [root = '', ...segments] = (scope === 'project' ? `./${rest}` : rest).split('/');
  return { system, root, segments };
}

/** Letter case is ignored, as on macOS and Windows. */
export function matchesName(pattern: string, name: string): boolean {
  const [start = '', end] = pattern.toLowerCase().split('*');
  const lower = name.toLowerCase();
  return end === undefined ? lower === start : lower.startsWith(start) && lower.slice(start.length).endsWith(end);
}

export interface Recognised {
  client: Client;
  scope: Scope | undefined;
  /** How many of the path's last segments the place accounts for. */
  depth: number;
}

const ENDINGS: (Recognised & { segments: string[] })[] = [...CLIENTS, GENERIC]
  .flatMap((client) => [
    ...(['project', 'user', 'system'] as const).flatMap((scope) =>
      (client.places[scope] ?? [])
        .filter((place) => !place.startsWith('$'))
        .map((place) => ({ client, scope, segments: splitPlace(place, scope).segments })),
    ),
    ...(client.names ?? []).map((name) => ({ client, scope: undefined, segments: [name] })),
  ])
  .map((ending) => ({ ...ending, depth: ending.segments.length }))
  .sort((a, b) => b.depth - a.depth);

/** The place that accounts for most of a path. Where a user's and a project's end alike, it is the project's. */
export function recognise(file: string): Recognised | undefined {
  const names = file.split(/[\\/]+/);
  return ENDINGS.find(({ segments, depth }) =>
    segments.every((pattern, index) => matchesName(pattern, names.at(index - depth) ?? '')),
  );
}
