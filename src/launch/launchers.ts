import { programOf } from './shell.js';

/** A command that downloads a package and starts it. Its arguments are `lead`, `options`, `operand` and `rest`. */
export interface PackageLaunch {
  ecosystem: 'npm' | 'pypi';
  program: string;
  /** The subcommand, such as `exec` or `tool run`. */
  lead: string[];
  /** The launcher's own flags with their values, and any `--`. */
  options: string[];
  /** The package, or the program in it when a flag names the package. */
  operand: string | undefined;
  rest: string[];
  /** The one that is started, then any that are installed with it. */
  packages: PackageSpec[];
}

export interface PackageSpec {
  ecosystem: 'npm' | 'pypi' | 'docker';
  /** As written, such as `notes@^1.2`. */
  spec: string;
  /** For a path, a URL or a repository, the whole spec. */
  name: string;
  /** The version, range, tag or digest, as written. */
  version?: string;
  from: 'registry' | 'source' | 'local';
  isPinned: boolean;
}

interface Launcher {
  ecosystem: PackageLaunch['ecosystem'];
  /** Matches the program and its subcommand. */
  command: RegExp;
  takesValue: RegExp;
  /** Flags that name the package, in place of the operand. */
  names: RegExp;
}

const anyOf = (flags: string): RegExp => new RegExp(`^(?:${flags.split(/\s+/).join('|')})$`);

export const UV_TAKES_VALUE =
  anyOf(`-[wcbifPCp] --from --with(-editable|-requirements)? --(build-)?constraints? --overrides?
  --env-file --python(-platform|-preference)? --torch-backend --(default-)?index --(extra-)?index-url --find-links
  --(index|fork)-strategy --keyring-provider --resolution --prerelease --exclude-newer --link-mode --config-settings?
  --(\\w+-)*package --(\\w+-)?group --(no-)?extra --cache-dir --color --allow-insecure-host --trusted-host --directory
  --project --config-file`);

const LAUNCHERS: Launcher[] = [
  {
    ecosystem: 'npm',
    command: /^(npx|pnpx|bunx|(pnpm|yarn) dlx|npm (exec|x)|bun x) /,
    takesValue:
      anyOf(`-[pcw] --package --call --(@[\\w.-]+:)?registry --cache --prefix --workspace --(user|global)config
      --loglevel --node-options --(script-)?shell --before --tag --(https-)?proxy --cafile`),
    names: anyOf('-p --package'),
  },
  { ecosystem: 'pypi', command: /^(uvx|uv tool run) /, takesValue: UV_TAKES_VALUE, names: anyOf('--from') },
  {
    ecosystem: 'pypi',
    command: /^(pipx run) /,
    takesValue: anyOf('-i --spec --python --index-url --pip-args --with'),
    names: anyOf('--spec'),
  },
];

const LOCAL = /^([./~\\$%{]|[a-z]:[\\/]|file:)/i;
const FROM_SOURCE = /^(github|gitlab|bitbucket):|:\/\/|^git@|^[\w-]+\/[\w.-]+(#|$)/;
const FIXED_SOURCE = /[@#/][0-9a-f]{7,64}\b|[@#/-]v?\d+\.\d+\.\d+/;
const SPEC = {
  npm: /^(?:[\w.@/-]+@npm:)?(?<name>@?[^@]*)(?:@(?<version>.+))?/s,
  pypi: /^(?<name>[\w.-]*)(?:\[[^\]]*\])? ?(?:(?:===?|@) ?)?(?<version>.+)?/s,
};
const EXACT = { npm: /^[v=]?\d+\.\d+\.\d+([-+][\w.+-]+)?$/, pypi: /^v?\d[\w.!+-]*$/ };

function parseSpec(ecosystem: Launcher['ecosystem'], spec: string): PackageSpec {
  if (LOCAL.test(spec)) return { ecosystem, spec, name: spec, from: 'local', isPinned: false };
  if (FROM_SOURCE.test(spec)) return { ecosystem, spec, name: spec, from: 'source', isPinned: FIXED_SOURCE.test(spec) };
  const { name = spec, version } = SPEC[ecosystem].exec(spec)?.groups ?? {};
  const isPinned = EXACT[ecosystem].test(version ?? '');
  return { ecosystem, spec, name, ...(version && { version }), from: 'registry', isPinned };
}

export function packageLaunchOf({ command, args }: { command: string; args: string[] }): PackageLaunch | undefined {
  const program = programOf(command);
  for (const { ecosystem, command: pattern, takesValue, names } of LAUNCHERS) {
    const lead = pattern.exec(`${program} ${args[0]} ${args[1]} `)?.[1]?.split(' ').slice(1);
    if (!lead) continue;
    const named: string[] = [];
    const added: string[] = [];
    let at = lead.length;
    for (let word = args[at]; word?.startsWith('-'); word = args[at]) {
      const [flag = '', joined] = word.split(/=(.*)/s);
      if (names.test(flag)) named.push(joined ?? args[at + 1] ?? '');
      if (ecosystem === 'pypi' && /^(-w|--with)$/.test(flag))
        added.push(...(joined ?? args[at + 1] ?? '').split(/,(?=[a-z])(?![^[]*\])/i));
      at += takesValue.test(word) ? 2 : 1;
    }
    const packages = [...(named.length > 0 ? named : args.slice(at, at + 1)), ...added].map((spec) =>
      parseSpec(ecosystem, spec),
    );
    const options = args.slice(lead.length, at);
    return { ecosystem, program, lead, options, operand: args[at], rest: args.slice(at + 1), packages };
  }
  return undefined;
}
