// The edit that takes `run` out of an entry that has been changed since it was wrapped.
import { COMMAND_KEYS } from '../../inputs/clients/sections.js';
import type { RunWrapper } from '../../launch/run-wrapper.js';
import type { Entry } from './configs.js';
import { dialectOf, ENV_KEYS, TYPE_KEYS } from './dialects.js';
import { CannotEdit, type Data, type Editor, UNUSUAL } from './editor.js';
import type { Member } from './layout.js';

function unwrapCommand(editor: Editor, command: Member, count: number, [program = '', ...own]: string[]): void {
  const [args] = editor.all('args');
  if (command.list) editor.spliceList(command, count, []);
  else if (args?.list && own.length > 0) {
    editor.setValue(command, program);
    editor.spliceList(args, count, []);
  } else editor.replace(command, { [command.key]: program, ...(own.length > 0 && { args: own }) }, editor.all('args'));
}

function unwrapUrl(editor: Editor, command: Member, { server, written }: Entry, { flags }: RunWrapper): void {
  const dialect = dialectOf(server.client);
  const transport = server.transport === 'sse' ? 'sse' : 'http';
  const members: Record<string, Data> = { [dialect.urls[transport]]: written.server.url?.text ?? '' };
  const [headers, byName]: [Record<string, string>, Record<string, string>] = [{}, {}];
  for (const { name, text } of written.server.headers) {
    const [, scheme, variable] = (dialect.inherits && /^(Bearer )?\$\{(\w+)\}$/.exec(text)) || [];
    if (variable && scheme) members.bearer_token_env_var = variable;
    else if (variable) byName[name] = variable;
    else headers[name] = text;
  }
  const moved = ['header-env', 'url-env']
    .flatMap((flag) => flags.get(flag) ?? [])
    .map((value) => value.split('=').at(-1));
  const own = written.env.filter(
    ({ name, text }) => !moved.includes(name) && !(dialect.leavesPlaceholders && text.startsWith('${env:')),
  );
  const [outer, inner] = dialect.headers;
  if (Object.keys(headers).length > 0) members[outer] = inner ? { [inner]: headers } : headers;
  if (Object.keys(byName).length > 0) members.env_http_headers = byName;
  if (own.length > 0) members[dialect.env] = Object.fromEntries(own.map(({ name, text }) => [name, text]));
  editor.replace(command, members, editor.all(...ENV_KEYS, 'args', 'env_vars'));
  const type = editor.find(...TYPE_KEYS);
  if (type) editor.setValue(type, dialect.types[transport]);
}

export function unwrapEntry(editor: Editor, entry: Entry, wrapper: RunWrapper): void {
  const command = editor.find(...COMMAND_KEYS, 'path');
  if (!command) throw new CannotEdit(UNUSUAL);
  const count = entry.written.argv.length - wrapper.command.length;
  if (wrapper.command.length > 0) unwrapCommand(editor, command, count, wrapper.command);
  else unwrapUrl(editor, command, entry, wrapper);
}
