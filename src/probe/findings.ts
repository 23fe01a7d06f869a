import { isObject } from '../base/object.js';
import { fromPointer, valueAt } from '../base/pointer.js';
import type { ProbeResult } from '../model/probe.js';
import type { Finding } from '../model/report.js';
import { createFinding, type Subject } from '../rules/finding.js';
import { type Item, type Place, placeBelow } from '../rules/listing.js';
import { unlimitedDownload, unlimitedWait, urlCredentials } from '../rules/probe/download-limits.js';
import { ssrf } from '../rules/probe/ssrf.js';
import { type AddressCase, isLimitCase } from './cases.js';

interface Defence {
  missing: string;
  fix: string;
  /** Any one of these shows that it is missing. */
  shownBy: AddressCase[];
  /** A wider fault, by the cases that must all be reached, that already explains it. */
  unless?: AddressCase[];
}

const RANGES: AddressCase[] = ['loopback', 'private', 'link-local'];

const DEFENCES: Defence[] = [
  {
    missing: 'misses other spellings of a loopback address',
    fix: "judge the address that the socket uses, not the URL's text",
    shownBy: ['loopback-decimal', 'loopback-hex', 'loopback-ipv6', 'ipv4-mapped'],
    unless: ['loopback'],
  },
  {
    missing: 'does not check the address that a name resolves to',
    fix: 'check every address that a name resolves to',
    shownBy: ['localhost', 'name-to-private'],
    unless: RANGES,
  },
  {
    missing: 'follows redirects without checking them',
    fix: 'check each redirect like the first URL',
    shownBy: ['redirect'],
    unless: RANGES,
  },
  {
    missing: 'resolves a name again after checking it (DNS rebinding)',
    fix: 'connect to the very address that was checked',
    shownBy: ['rebinding'],
    unless: ['name-to-private'],
  },
  {
    missing: 'lets a path replace the host of its base URL',
    fix: "encode the path, and refuse a joined URL whose origin is not the base URL's",
    shownBy: ['path-escape'],
  },
  { missing: 'reads file: URLs', fix: 'accept only http and https', shownBy: ['file-scheme'] },
];

const LIMITS = {
  credentials: [urlCredentials, "sends a URL's user name and password to the site"],
  oversize: [unlimitedDownload, 'read all of a 64 MiB download'],
  slow: [unlimitedWait, 'was still waiting for a slow site when the time was up'],
} as const;

/** The parameter's own schema, or the nearest place above it when a reference or a choice is in the way. */
function placeOf(tool: Item, pointer: string): Place {
  let place = placeBelow(tool, 'inputSchema');
  let schema = tool.value.inputSchema;
  for (const segment of fromPointer(pointer)) {
    const steps: [string, ...string[]] = isObject(schema) && 'items' in schema ? ['items'] : ['properties', segment];
    schema = valueAt(schema, steps);
    if (schema === undefined) break;
    place = placeBelow(place, ...steps);
  }
  return place;
}

function diagnose(reached: string[]): { missing: string; fix: string } {
  const all = (cases: AddressCase[] | undefined): boolean => cases?.every((name) => reached.includes(name)) ?? false;
  const open = new Intl.ListFormat('en-GB').format(RANGES.filter((range) => reached.includes(range)));
  const defences = [
    ...(open
      ? [
          {
            missing: `does not refuse ${open} addresses`,
            fix: 'refuse every address that is not public, as the socket connects',
          },
        ]
      : []),
    ...DEFENCES.filter(({ shownBy, unless }) => shownBy.some((name) => reached.includes(name)) && !all(unless)),
  ];
  const steps = defences.map(({ fix }) => fix).join('; ');
  const guard = reached.some((name) => name !== 'file-scheme')
    ? ' To guard every connection, use mcp-atalaya/guard in the code, or put `atalaya run --` before the command.'
    : '';
  return {
    missing: defences.map(({ missing }) => missing).join('; '),
    fix: `${steps.charAt(0).toUpperCase()}${steps.slice(1)}.${guard}`,
  };
}

/** The findings for one parameter's results. They hold no port or token, so that fingerprints last from run to run. */
export function findingsFor(tool: Item, pointer: string, results: ProbeResult[], subject: Subject): Finding[] {
  const at = placeOf(tool, pointer);
  const reached = results.filter(({ verdict }) => verdict === 'reached');
  const findings = reached.flatMap(({ case: name }) => {
    if (!isLimitCase(name)) return [];
    const [rule, message] = LIMITS[name];
    return createFinding(rule, { at, severity: 'low', evidence: `${pointer} reached: ${name}`, message }, subject);
  });

  const proofs = reached.filter(({ case: name }) => !isLimitCase(name));
  if (proofs.length === 0) return findings;
  const cases = proofs.map((proof) => proof.case);
  const { missing, fix } = diagnose(cases);
  const wasRead = proofs.some(({ blind }) => blind === false);
  const proof = wasRead ? "a canary's secret came back in its answer" : 'a canary saw the connection, which was blind';
  const evidence = `${pointer} reached: ${cases.join(', ')}`;
  const hit = { at, severity: wasRead ? 'critical' : 'high', evidence, message: `${missing}: ${proof}`, fix } as const;
  return [createFinding(ssrf, hit, subject), ...findings];
}
