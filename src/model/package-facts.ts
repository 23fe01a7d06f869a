import type { PackageReport, Phase } from './package.js';

export const WHEN: Record<Phase, string> = { install: 'while it was installed', start: 'when it started' };

/** What a package did, for every format and the page. An empty list means that it did none of that. */
export function packageFacts(run: PackageReport): [label: string, lines: string[]][] {
  const opened = run.opened.map(
    ({ path, phase, expected }) => `${path}, ${WHEN[phase]}${expected ? " (its own vendor's file)" : ''}`,
  );
  return [
    ['Installed', [[`${run.name} ${run.version}`, run.integrity].filter(Boolean).join(', ')]],
    ['Install scripts', run.installScripts.map((script) => `${script.package} ${script.event}: ${script.command}`)],
    ['Hosts tried', run.hosts.map(({ host, phase }) => `${host}, ${WHEN[phase]}`)],
    ['Decoy credentials opened', opened],
    ['Lasting writes', run.writes.map(({ path, phase }) => `${path}, ${WHEN[phase]}`)],
  ];
}
