// Ordinary files, such as a tool might return: the READMEs, changelogs and source of installed packages.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fractionOf } from './random.mjs';

const PERMISSIVE = /^(?:MIT|ISC|0BSD|BSD|Apache|PSF|BlueOak|Unlicense)[\w .-]*$/;
const PROSE = /\.(?:md|rst|txt)$|METADATA$/i;
const SOURCE = /(?<!\.min)\.(?:[cm]?js|ts|py|json|ya?ml|toml|html|sh)$/;
/** For each package. The caps keep the largest packages from drowning the rest. */
const MOST_FILES = { prose: 40, source: 8 };
const LENGTH = { least: 300, most: 16_000 };

function* npmPackages(folder) {
  for (const name of readdirSync(folder).filter((entry) => !entry.startsWith('.'))) {
    const roots = name.startsWith('@') ? readdirSync(join(folder, name)).map((inner) => join(name, inner)) : [name];
    for (const root of roots) {
      const { license, version } = JSON.parse(readFileSync(join(folder, root, 'package.json'), 'utf8'));
      const files = readdirSync(join(folder, root), { recursive: true }).filter(
        (file) => !file.includes('node_modules'),
      );
      yield { publisher: name.split('-')[0], version, license, files: files.map((file) => join(root, file)) };
    }
  }
}

function* pythonPackages(folder) {
  for (const name of readdirSync(folder).filter((entry) => entry.endsWith('.dist-info'))) {
    const metadata = readFileSync(join(folder, name, 'METADATA'), 'utf8');
    const license = /^(?:License(?:-Expression)?:|Classifier: License :: OSI Approved ::) (.*)/m.exec(metadata)?.[1];
    const files = readFileSync(join(folder, name, 'RECORD'), 'utf8').match(/^\w[^,]*/gm);
    const version = /^Version: (.*)/m.exec(metadata)[1];
    yield { publisher: name.split(/[-_]/)[0], version, license, files: files.filter((file) => !/_vendor/.test(file)) };
  }
}

/** `folder` is a node_modules or a site-packages. Only packages under a permissive licence are read. */
export function* packageFiles(folder) {
  const packages = folder.includes('site-packages') ? pythonPackages(folder) : npmPackages(folder);
  for (const { publisher, version, license, files } of packages) {
    if (!PERMISSIVE.test(license)) continue;
    const some = (pattern, most) =>
      files
        .filter((file) => pattern.test(file) && !/licen[cs]e/i.test(file) && statSync(join(folder, file)).isFile())
        .map((file) => [fractionOf(file), file])
        .sort(([a], [b]) => a - b)
        .slice(0, most);
    for (const [, file] of [...some(PROSE, MOST_FILES.prose), ...some(SOURCE, MOST_FILES.source)]) {
      const text = readFileSync(join(folder, file), 'utf8').slice(0, LENGTH.most);
      if (text.length >= LENGTH.least) yield { source: `${file}@${version}`, publisher, text };
    }
  }
}
