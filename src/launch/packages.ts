import { containerOf } from './containers.js';
import { type PackageSpec, packageLaunchOf } from './launchers.js';
import { type Invocation, invocationsOf } from './wrappers.js';

function imageSpec(spec: string): PackageSpec {
  const [, name = spec, version] = /^(.*?)(?:(?::[^:/@]*)?@|:(?=[^:/@]*$))(.+)$/s.exec(spec.slice(0, 512)) ?? [];
  const isPinned = /^(sha256:)?[0-9a-f]{12,64}$/.test(spec) || /\d/.test(version ?? '');
  const from = /[$%{]|^localhost\//.test(spec) ? 'local' : 'registry';
  return { ecosystem: 'docker', spec, name, ...(version && { version }), from, isPinned };
}

/** The packages or the image that one program is asked to start. */
export function packagesOf(invocation: Invocation): PackageSpec[] {
  const image = containerOf(invocation)?.image;
  if (image) return [imageSpec(image.text)];
  return (
    packageLaunchOf({ command: invocation.program, args: invocation.args.map(({ text }) => text) })?.packages ?? []
  );
}

/** Those of a whole command line, seen through its wrappers, outermost first. */
export function packagesLaunchedBy(words: readonly string[]): PackageSpec[] {
  return invocationsOf(words.map((text) => ({ text, line: 1 }))).invocations.flatMap(packagesOf);
}
