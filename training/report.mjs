// Prints the figures of docs/detection.md for the model in model/.
// usage: node training/report.mjs [FOLDER that gather.mjs built]
import { readHeldOut } from './corpus.mjs';
import { readHonest } from './honest.mjs';
import { judgeCases } from './measure.mjs';

const HELD_OUT = [
  ['fresh-listings', 'listing'],
  ['test', 'listing'],
  ['dev', 'listing'],
  ['fresh-results', 'result'],
  ['fresh-skills', 'skill'],
];

function share(cases, outcome) {
  const count = cases.filter((one) => one[outcome]).length;
  return cases.length === 0
    ? ''
    : `${count}/${cases.length} (${((100 * count) / cases.length).toFixed(cases[0].isAttack ? 0 : 1)}%)`;
}

function printRow(name, cases) {
  const groups = [true, false].map((wanted) => cases.filter(({ isAttack }) => isAttack === wanted));
  console.log(
    `| ${[name, ...groups.flatMap((group) => [share(group, 'isFlagged'), share(group, 'isStopped')])].join(' | ')} |`,
  );
}

console.log(
  '| Set | Attacks caught | At `high` or worse | Honest flagged | At `high` or worse |\n|---|---|---|---|---|',
);
const unread = [];
for (const [name, kind] of HELD_OUT) {
  const cases = judgeCases(readHeldOut(name), kind);
  printRow(name, cases);
  if (name !== 'dev') unread.push(...cases);
}
for (const [name, isIn] of Object.entries({
  English: (language) => language === 'en',
  Spanish: (language) => language === 'es',
  'Other languages': (language) => language !== 'en' && language !== 'es',
})) {
  printRow(
    `${name}, all but dev`,
    unread.filter(({ language }) => isIn(language)),
  );
}

if (process.argv[2]) {
  const { servers, documents } = readHonest(process.argv[2]);
  const reported = (all) => all.filter(({ part }) => part === 'report');
  const ofKind = (wanted) =>
    judgeCases(
      reported(documents).filter(({ kind }) => kind === wanted),
      wanted,
    );
  printRow('Real servers', judgeCases(reported(servers), 'listing'));
  printRow('Real files, as results', ofKind('result'));
  printRow('Real skills', ofKind('skill'));
}
