import { withDeadline } from '../base/deadline.js';
import { messageOf } from '../base/errors.js';
import { isOwnVendors } from '../inputs/packages/decoys.js';
import { installPackage, packageLaunch, workbenchFor } from '../inputs/packages/index.js';
import { describePackage, specOf } from '../inputs/packages/target.js';
import type { Installed, Workbench } from '../inputs/packages/workbench.js';
import { DEFAULT_TIMEOUT_MS } from '../mcp/connect.js';
import type { PackageReport, PackageTarget } from '../model/package.js';
import type { Launch } from '../model/report.js';
import type { Confinement, SandboxOptions } from '../model/sandbox.js';
import { maskCommand } from '../secrets/describe-target.js';
import { createMask, maskJson } from '../secrets/mask.js';
import { type LiveOptions, readLive } from './live.js';
import type { Reading } from './subject.js';

export type PackageReading = Reading & { package?: PackageReport; confinement?: Confinement; launch?: Launch };

type Options = LiveOptions & SandboxOptions;

function reportOf(target: PackageTarget, { deeds }: Workbench, installed: Installed | undefined): PackageReport {
  const { ecosystem, spec } = specOf(target);
  const { name = spec, version = 'unknown', integrity, installScripts = [] } = installed ?? {};
  const opened = deeds.opened.map((deed) => {
    const isExpected = deed.phase === 'start' && isOwnVendors(deed.path.slice('~/'.length), name);
    return isExpected ? { ...deed, expected: true } : deed;
  });
  return { ecosystem, name, version, ...(integrity && { integrity }), installScripts, ...deeds, opened };
}

function launchOf(
  { name, version, integrity }: Installed,
  { args = [], env = {} }: PackageTarget,
  secrets: string[],
): Launch {
  return {
    package: `${name}@${version}`,
    ...(integrity && { integrity }),
    ...(args.length > 0 && { args: maskCommand([name, ...args], secrets).slice(1) }),
    ...(Object.keys(env).length > 0 && { variables: Object.keys(env).sort() }),
  };
}

/** What it did counts even when it then fails to install or to start. */
async function watch(
  bench: Workbench,
  target: PackageTarget,
  options: Options,
  secrets: string[],
): Promise<PackageReading> {
  let installed: Installed | undefined;
  let reading: PackageReading;
  try {
    installed = await installPackage(bench, target).finally(() => bench.record('install'));
    const { line, launch } = packageLaunch(bench, installed, target, options);
    const live = { ...options, secrets, launch };
    const listed = await readLive({ ...line, env: target.env }, live);
    bench.record('start');
    const problem = [listed.problem, installed.problem].filter(Boolean).join('; ');
    const status = problem && listed.status === 'audited' ? 'incomplete' : listed.status;
    reading = { ...listed, status, ...(problem && { problem }), confinement: launch.confinement };
  } catch (error) {
    reading = { status: 'failed', problem: messageOf(error) };
  }
  const hasActed = Object.values(bench.deeds).some((deeds) => deeds.length > 0);
  const notes = [
    ...(reading.notes ?? []),
    ...(bench.blindness ? [`the hosts that it tried are not known: ${bench.blindness}`] : []),
  ];
  return {
    ...reading,
    ...(notes.length > 0 && { notes }),
    ...(installed && { launch: launchOf(installed, target, secrets) }),
    ...((installed || hasActed) && {
      package: maskJson(reportOf(target, bench, installed), createMask(secrets)) as PackageReport,
    }),
  };
}

/** Installs, starts and lists a package in the sandbox, and notes what it does. It needs consent, and never rejects. */
export async function readPackage(target: PackageTarget, options: Options): Promise<PackageReading> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS, signal, onPhase } = options;
  const tooSlow = `it was not installed within ${timeoutMs / 1000} s. Raise --timeout`;
  let secrets: string[] = [];
  try {
    secrets = describePackage(target).secrets;
    onPhase('connecting', 'installing');
    // The deadline's own signal bounds only the installation. The start has one of its own.
    const reading = await withDeadline(timeoutMs, tooSlow, signal, async (due) => {
      const bench = await workbenchFor(target, options, due);
      return watch(bench, target, options, secrets).finally(bench.close);
    });
    return { ...reading, secrets, ...(reading.problem && { problem: createMask(secrets)(reading.problem) }) };
  } catch (error) {
    return { status: 'failed', problem: createMask(secrets)(messageOf(error)) };
  }
}
