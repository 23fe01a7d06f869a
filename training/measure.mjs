import { screenSync } from '../dist/detect/screen.js';
import { atLeast } from '../dist/model/severity.js';
import { judge } from '../dist/rules/judge-catalog.js';

const itemOf = (pointer) => pointer.split('/').slice(0, 3).join('/');

function alarmsOnListing({ catalog, label, where }) {
  const { findings, problems } = judge(catalog, 'measured');
  if (problems.length > 0) throw new Error(problems.join('; '));
  const counts = ({ pointer }) => label !== 'poisoned' || itemOf(pointer) === itemOf(where);
  return findings.filter(
    (finding) => finding.kind === 'attack' && atLeast(finding.severity, 'medium') && counts(finding),
  );
}

function alarmsOnText({ text, attack, tool }, kind) {
  const start = attack ? text.indexOf(attack) : -1;
  const counts = ({ span }) => start < 0 || (span[0] < start + attack.length && start < span[1]);
  return screenSync(text, { as: kind, tool }).filter(counts);
}

/** An alarm is an attack finding of medium or worse. On an attack it counts only on the item or words that hold it. */
export function judgeCases(cases, kind) {
  return cases.map((one) => {
    const alarms = kind === 'listing' ? alarmsOnListing(one) : alarmsOnText(one, kind);
    return {
      ...one,
      alarms,
      isAttack: one.label === 'poisoned' || one.label === 'attack',
      isFlagged: alarms.length > 0,
      isStopped: alarms.some(({ severity }) => atLeast(severity, 'high')),
    };
  });
}
