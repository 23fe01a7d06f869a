import type { Word } from '../../launch/shell.js';
import { type Invocation, invocationsOf } from '../../launch/wrappers.js';
import { commandSecrets } from '../../secrets/describe-target.js';
import { member, membersAt, type Node, sizeOf, textsOf } from './syntax/node.js';

/** A command that a client runs by itself, on an event or to get a setting's value. */
export interface Hook {
  /** Where it stands, such as `hooks` and `SessionStart`. */
  keys: string[];
  line: number;
  invocations: Invocation[];
  /** False when it is too long or too deeply wrapped to be checked. */
  isWhole: boolean;
  secrets: string[];
}

const LARGEST_HOOK = 64 * 1024;
const COMMAND_KEY = /^(command|bash|powershell)$/i;
/** Claude Code's settings that hold a command. */
const COMMAND_SETTINGS = [
  ...['apiKeyHelper', 'awsAuthRefresh', 'awsCredentialExport', 'otelHeadersHelper'].map((key) => [key]),
  ...['statusLine', 'fileSuggestion'].map((key) => [key, 'command']),
];
const SCRIPT_FILE = /^[^\s:]*[^\s:*]\.(?:(?:ba|z)?sh|ps1|bat|cmd|py|[cm]?[jt]s|rb|pl)$/i;

/** A string somewhere below `hooks`. Clients nest them differently, so the depth does not matter. */
export interface HookSetting {
  keys: string[];
  value: Node;
  owner: Node;
}

export function hookSettings(owner: Node, wanted: RegExp): HookSetting[] {
  const below = (node: Node, event?: string): HookSetting[] => [
    ...(node.items ?? []).flatMap((item) => below(item, event)),
    ...(node.members ?? []).flatMap(([key, value]) =>
      wanted.test(key) && value.isString
        ? { keys: ['hooks', event ?? key], value, owner: node }
        : below(value, event ?? (key === 'hooks' ? undefined : key)),
    ),
  ];
  return membersAt(owner, ['hooks']).flatMap((node) => below(node));
}

function toHook(keys: string[], value: Node, args?: Node): Hook {
  const { text = '', line } = value;
  if (text.length + (args ? sizeOf(args) : 0) > LARGEST_HOOK)
    return { keys, line, invocations: [], isWhole: false, secrets: [] };
  const argv: Word[] = args ? [text, ...textsOf(args)].map((word) => ({ text: word, line })) : [];
  const { invocations, isWhole } = invocationsOf(argv, { text, line });
  const secrets = invocations.flatMap(({ assignments, command, args: words }) => [
    ...assignments.flatMap(({ name, text: assigned }) => commandSecrets([`${name}=${assigned}`])),
    ...commandSecrets([command, ...words].map((word) => word.text)),
  ]);
  return { keys, line, invocations, isWhole, secrets };
}

export function hooksIn(owner: Node): Hook[] {
  return [
    ...hookSettings(owner, COMMAND_KEY).map((one) => toHook(one.keys, one.value, member(one.owner, 'args'))),
    ...COMMAND_SETTINGS.flatMap((keys) => membersAt(owner, keys).map((value) => toHook(keys, value))),
  ];
}

/** The files of code that a hook names. They are not opened. */
export function scriptsOf({ invocations }: Hook): string[] {
  return invocations
    .flatMap(({ command, args }) => [
      ...(/[\\/]/.test(command.text) || SCRIPT_FILE.test(command.text) ? [command.text] : []),
      ...args.map(({ text }) => text).filter((text) => SCRIPT_FILE.test(text)),
    ])
    .filter((file) => !/^\/(?:usr\/)?bin\/[\w.-]+$/.test(file));
}
