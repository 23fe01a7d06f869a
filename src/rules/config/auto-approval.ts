import { member, membersAt, type Node } from '../../inputs/clients/syntax/node.js';
import { type ConfigRule, eachEntry, type LineHit, withServer } from './input.js';

/** A key path, the values or list items that approve everything, and what that covers if not every tool. */
type Switch = [keys: string[], value: RegExp, message?: string];

const EVERYTHING = /^(true|\*|all)$/i;

/** `mcp__notes` and `mcp__notes__*` in Claude Code, `@notes` and `@notes/*` in Amazon Q and Kiro. */
const WHOLE_SERVER = /^(mcp__(?!\*$)((?!__).)+(__\*)?|@(?!builtin\b)[^/]+(\/\*)?)$/;
const ONE_SERVER = 'lets every tool of one server run without asking';

const OF_SERVER: Switch[] = [
  [['trust'], /^true$/i],
  [['autoApprove'], EVERYTHING],
  [['alwaysAllow'], EVERYTHING],
  [['default_tools_approval_mode'], /^approve$/],
];

const OF_CLIENT: Switch[] = [
  [['chat.tools.autoApprove'], /^true$/],
  [['chat.tools.global.autoApprove'], /^true$/],
  [['agent', 'always_allow_tool_actions'], /^true$/],
  [['agent', 'tool_permissions', 'default'], /^allow$/],
  [['permissions', 'defaultMode'], /^bypassPermissions$/],
  [['permissions', 'allow'], /^(mcp__)?\*$/],
  [['permissions', 'allow'], WHOLE_SERVER, ONE_SERVER],
  [['allowedTools'], /^(mcp__)?\*$/],
  [['allowedTools'], WHOLE_SERVER, ONE_SERVER],
  [['permission'], /^allow$/],
  [['permission', '*'], /^allow$/],
  [['permissionMode'], /^bypassPermissions$/],
  [['GOOSE_MODE'], /^auto$/],
  [['approval_policy'], /^never$/, 'never asks before a tool runs'],
  [['enableAllProjectMcpServers'], /^true$/, "starts any server that a project's config names, without asking"],
];

function* switchedOn(owner: Node, switches: Switch[], usualMessage: string): Generator<LineHit> {
  for (const [keys, value, message = usualMessage] of switches) {
    for (const { text = '', line } of membersAt(owner, keys).flatMap((node) => node.items ?? node)) {
      if (value.test(text)) yield { line, keys, severity: 'medium', evidence: `${keys.join('.')}: ${text}`, message };
    }
  }
}

export const autoApproval: ConfigRule = {
  id: 'auto-approval',
  kind: 'weakness',
  owasp: ['MCP02', 'ASI02', 'ASI09'],
  title: 'Every tool is approved in advance',
  why: 'The prompt before a call is the last check on a misled model, and this also covers tools that are added later.',
  fix: 'Approve by name only the tools that cannot change or send anything.',
  examples: {
    flags: [
      ['medium', 'autoApprove', withServer({ command: 'notes-server', autoApprove: ['*'] })],
      ['medium', 'trust', withServer({ command: 'notes-server', trust: true })],
      ['medium', 'permissions › defaultMode', { mcpServers: {}, permissions: { defaultMode: 'bypassPermissions' } }],
      ['medium', 'permissions › allow', { permissions: { allow: ['Read', 'mcp__notes__*'] } }],
      ['medium', 'permissions › allow', { permissions: { allow: ['mcp__my_notes'] } }],
      ['medium', 'agent › tool_permissions › default', { agent: { tool_permissions: { default: 'allow' } } }],
    ],
    passes: [
      { permissions: { allow: ['mcp__notes__list_notes'], deny: ['mcp__mail'] } },
      withServer({ command: 'notes-server', autoApprove: ['list_notes'] }),
      withServer({ command: 'notes-server', trust: false, alwaysAllow: [] }),
    ],
  },
  *check(config) {
    yield* eachEntry(({ node }) => switchedOn(node, OF_SERVER, 'lets every tool of this server run without asking'))(
      config,
    );
    const projects = member(config.root, 'projects')?.members?.map(([, settings]) => settings) ?? [];
    for (const owner of [config.root, ...projects]) {
      for (const hit of switchedOn(owner, OF_CLIENT, 'lets every tool of every server run without asking')) {
        yield { ...hit, location: { file: config.file, line: hit.line } };
      }
    }
  },
};
