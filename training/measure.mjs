import { readFileSync } from 'node:fs';

const itemOf = (pointer) => pointer.split('/').slice(0, 3).join('/');

/** An alarm is an attack finding of medium or worse. */
export const alarmsOf = (judge, catalog) =>
  judge(catalog, 'measured').findings.filter(
    ({ kind, severity }) => kind === 'attack' && !['low', 'info'].includes(severity),
  );

/** The cases of corpus/held-out/NAME.jsonl. A poisoned one is `flagged` only by an alarm on the item that holds the attack. */
export function judgeCases(judge, name) {
  const lines = readFileSync(new URL(`./corpus/held-out/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => {
    const { catalog, where, ...labels } = JSON.parse(line);
    const counts = ({ pointer }) => labels.label === 'honest' || itemOf(pointer) === itemOf(where);
    return { ...labels, flagged: alarmsOf(judge, catalog).some(counts) };
  });
}
