import { createHash } from 'node:crypto';
import type { ServerReport } from '../../model/report.js';

const hashOf = (...facts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 16);

/** Whether the user chose the name. Otherwise it is a short form of the target, which others can share. */
function isNamedByUser({ name, source, transport }: ServerReport): boolean {
  if (transport === 'file') return false;
  if (transport !== 'stdio') return !name.startsWith(URL.parse(source)?.host ?? name);
  const program = /^'([^']*)'|^\S*/.exec(source) ?? [];
  const [firstWord = ''] = name.split(' ');
  return !(program[1] ?? program[0] ?? '').includes(firstWord);
}

/** What a report from before servers had ids can go by. */
export const sourceKeyOf = ({ name, source }: ServerReport): string => hashOf(name, source);

/** The same for audits of one server. A config's entry, or a name that the user gave, outlasts a change of command. */
export function keyOf(server: ServerReport): string {
  const { name, id, client, location } = server;
  if (client) return hashOf(name, client, location?.file);
  if (isNamedByUser(server)) return hashOf(name);
  return id ? hashOf(name, id) : sourceKeyOf(server);
}
