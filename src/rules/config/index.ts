import path from 'node:path';
import type { ServerEntry } from '../../inputs/clients/entry.js';
import type { Node } from '../../inputs/clients/syntax/node.js';
import type { Finding } from '../../model/report.js';
import { byImportance } from '../../model/severity.js';
import { createMask, type Mask } from '../../secrets/mask.js';
import { createFinding, type Subject } from '../finding.js';
import { placeBelow } from '../listing.js';
import { autoApproval } from './auto-approval.js';
import { broadMount } from './broad-mount.js';
import { downloadAndRun } from './download-and-run.js';
import { duplicateServer } from './duplicate-server.js';
import { literalSecret } from './literal-secret.js';
import { plainHttp } from './plain-http.js';
import { privilegedContainer } from './privileged-container.js';
import type { CheckedEntry, ConfigHit, ConfigRule } from './rule.js';
import { unpinnedPackage } from './unpinned-package.js';

export const configRules: ConfigRule[] = [
  literalSecret,
  plainHttp,
  unpinnedPackage,
  downloadAndRun,
  privilegedContainer,
  broadMount,
  autoApproval,
  duplicateServer,
];

function findingsOf(hitsOf: (rule: ConfigRule) => Iterable<ConfigHit>, subject: Subject, file: string): Finding[] {
  const repeats = new Map<string, number>();
  const findings = configRules.flatMap((rule) =>
    [...hitsOf(rule)].map(({ line, keys, ...hit }) => {
      const create = (...extra: number[]): Finding =>
        createFinding(rule, { ...hit, at: placeBelow(undefined, 'config', ...keys, ...extra) }, subject);
      // Two secrets can mask alike, and a waiver for one must not cover the other.
      const first = create();
      const count = (repeats.get(first.fingerprint) ?? 0) + 1;
      repeats.set(first.fingerprint, count);
      const { fingerprint } = count > 1 ? create(count) : first;
      return { ...first, pointer: '', path: first.path?.slice(1), location: { file, line }, fingerprint };
    }),
  );
  return findings.sort(byImportance);
}

/** An entry's findings repeat the same few strings, and masking one takes a pass for each secret. */
function remembering(mask: Mask): Mask {
  const masked = new Map<string, string>();
  return (text) => {
    if (!masked.has(text)) masked.set(text, mask(text));
    return masked.get(text) ?? '';
  };
}

export function checkEntry(entry: CheckedEntry, { name, secrets, location }: ServerEntry): Finding[] {
  return findingsOf((rule) => rule.check(entry), { name, mask: remembering(createMask(secrets)) }, location.file);
}

export function checkFile(root: Node, client: string, file: string): Finding[] {
  return findingsOf((rule) => rule.checkFile?.(root) ?? [], { name: `${client} ${path.basename(file)}` }, file);
}
