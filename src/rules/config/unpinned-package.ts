import { containerOf } from '../../launch/containers.js';
import type { Word } from '../../launch/shell.js';
import { firstOperand, type Invocation, valuesOf } from '../../launch/wrappers.js';
import { type ConfigRule, eachEntry, withCommand } from './input.js';

interface Registry {
  /** Matches the program and its first arguments. */
  runner: RegExp;
  takesValue: RegExp;
  /** Flags that name the package, in place of the first operand. */
  names: RegExp;
  pinned: RegExp;
  example: string;
}

const REGISTRIES: Registry[] = [
  {
    runner: /^(npx|pnpx|bunx|(pnpm|yarn) dlx|npm (exec|x)|bun x) /,
    takesValue: /^(-[pcw]|--(package|call|registry|cache|prefix|workspace|userconfig|loglevel|node-options))$/,
    names: /^(-p|--package)$/,
    pinned: /.@[v=]?\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
    example: 'name@1.2.3',
  },
  {
    runner: /^(uvx|uv tool run|pipx run) /,
    takesValue:
      /^(-[pwicf]|--(from|spec|with(-\w+)?|python|(default-|extra-)?index(-url|-strategy)?|directory|project|env-file|constraints?|find-links|refresh-package|pip-args|prerelease|exclude-newer|cache-dir|config-file))$/,
    names: /^(--from|--spec)$/,
    pinned: /(===?|@) ?v?\d[\w.!+-]*$/,
    example: 'name==1.2.3',
  },
];

const LOCAL = /^([./~\\$%{]|[a-z]:[\\/]|file:)/i;
const FROM_SOURCE = /^(github|gitlab|bitbucket):|:\/\/|^git@|^[\w-]+\/[\w.-]+(#|$)/;
const FIXED_SOURCE = /[@#/][0-9a-f]{7,64}\b|[@#/-]v?\d+\.\d+\.\d+/;
/** Their versions come from the project's own lock file. */
const DEV_TOOL = /^(tsx|ts-node|vite-node)$/;

interface Unpinned extends Word {
  isFromSource?: boolean;
  example: string;
}

function packagesOf({ program, args }: Invocation): Unpinned[] {
  const start = `${[program, ...args.slice(0, 2).map(({ text }) => text)].join(' ')} `;
  return REGISTRIES.flatMap(({ runner, takesValue, names, pinned, example }) => {
    const verb = runner.exec(start)?.[1];
    if (!verb) return [];
    const operand = firstOperand(args, takesValue, verb.split(' ').length - 1);
    const flags = args.slice(0, operand);
    if (flags.some(({ text }) => /^--(no|no-install|offline)$/.test(text))) return [];
    const named = valuesOf(flags, names);
    return (named.length > 0 ? named : args.slice(operand, operand + 1))
      .filter(({ text }) => !LOCAL.test(text) && !DEV_TOOL.test(text) && !/[@=]\$/.test(text))
      .map((word) => ({ ...word, example, isFromSource: FROM_SOURCE.test(word.text) }))
      .filter(({ text, isFromSource }) => !(isFromSource ? FIXED_SOURCE : pinned).test(text));
  });
}

function imagesOf(invocation: Invocation): Unpinned[] {
  const image = containerOf(invocation)?.image;
  if (!image || /[$%{]|^localhost\//.test(image.text)) return [];
  const isPinned =
    /@sha256:|^(sha256:)?[0-9a-f]{12,64}$/.test(image.text) ||
    /\d/.test(image.text.split('/').at(-1)?.split(':')[1] ?? '');
  return isPinned ? [] : [{ ...image, example: 'name@sha256:… or name:1.2.3' }];
}

export const unpinnedPackage: ConfigRule = {
  id: 'unpinned-package',
  kind: 'weakness',
  owasp: ['MCP04', 'ASI04'],
  title: 'A package or image has no fixed version',
  why: 'A later start may run whatever was published last, so the code that you reviewed can change without a word.',
  fix: 'Name an exact version, and raise it on purpose.',
  examples: {
    flags: [
      ['low', 'args', withCommand('npx', '-y', '@example/notes')],
      ['low', 'args', withCommand('cmd', '/c', 'npx', '-y', '@example/notes@latest')],
      ['medium', 'args', withCommand('uvx', '--from', 'git+https://git.example/notes', 'notes')],
      ['low', 'args', withCommand('docker', 'run', '-i', '--rm', '-e', 'NOTES_TOKEN', 'registry.example:5000/notes')],
    ],
    passes: [
      withCommand('npx', '-y', '@example/notes@1.4.2'),
      withCommand('uvx', '--python', '3.12', 'notes==1.4.2'),
      withCommand('docker', 'run', '-i', '--rm', 'example/notes:1.4.2'),
      withCommand('npx', './tools/notes'),
    ],
  },
  check: eachEntry(function* ({ invocations }) {
    for (const invocation of invocations) {
      for (const { text, line, example, isFromSource } of [...packagesOf(invocation), ...imagesOf(invocation)]) {
        yield {
          line,
          keys: ['args'],
          severity: isFromSource ? 'medium' : 'low',
          evidence: text,
          message: isFromSource
            ? `lets ${invocation.program} run whatever a repository or URL holds that day`
            : `lets ${invocation.program} fetch whichever version is newest`,
          fix: isFromSource ? 'Name a commit or a release.' : `Name an exact version, as in ${example}.`,
        };
      }
    }
  }),
};
