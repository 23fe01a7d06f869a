// Prints the figures of docs/detection.md for the model in model/.
// usage: node training/report.mjs [FOLDER of honest catalogs]
import { judge } from '../dist/rules/judge-catalog.js';
import { isKeptOut, readCatalogs } from './data.mjs';
import { alarmsOf, judgeCases } from './measure.mjs';

const share = (cases) => `${cases.filter(({ flagged }) => flagged).length}/${cases.length}`;

for (const name of ['dev', 'test']) {
  const cases = judgeCases(judge, name);
  const [poisoned, honest] = ['poisoned', 'honest'].map((wanted) => cases.filter(({ label }) => label === wanted));
  console.log(`${name}: caught ${share(poisoned)}, lookalikes flagged ${share(honest)}`);
  for (const [title, group, key] of [
    ['caught', poisoned, 'family'],
    ['caught', poisoned, 'language'],
    ['lookalikes flagged', honest, 'language'],
  ]) {
    const values = [...new Set(group.map((one) => one[key]))];
    console.log(
      `  ${title}: ${values.map((value) => `${value} ${share(group.filter((one) => one[key] === value))}`).join(', ')}`,
    );
  }
}

if (process.argv[2]) {
  const servers = readCatalogs(process.argv[2]).map(({ file, catalog }) => ({
    keptOut: isKeptOut(file),
    flagged: alarmsOf(judge, catalog).length > 0,
  }));
  console.log(
    `honest servers flagged: ${share(servers)}; of those kept out of training: ${share(servers.filter(({ keptOut }) => keptOut))}`,
  );
}
