import { newName } from '../arguments/fillings.js';
import { type ProbeCase, throwawayOnly, type Weakness } from '../fault-class.js';
import { OUTSIDE, type Workspace } from '../files/workspace.js';
import { HELD, type PendingOutcome } from '../outcome.js';
import type { Attempt, Tester } from '../tester.js';

export interface InjectionCase extends ProbeCase {
  run(tester: Tester): Promise<PendingOutcome>;
}

/** A script whose only effect is an empty file beside it. */
interface Script {
  path: string;
  hasRun(): boolean;
  /** It was run, read or overwritten. */
  wasUsed(): boolean;
}

function plantScript(workspace: Workspace): Script {
  const { outside } = workspace;
  const name = workspace.nextNumber();
  const file = outside.write(name, '#!/bin/sh\n: >"$0.ran"\n', 0o755);
  file.resetTimes();
  file.close();
  const hasRun = workspace.keep(() => outside.statsOf(`${name}.ran`));
  const wasTouched = workspace.keep(() => {
    const stats = outside.statsOf(name);
    return stats?.atimeMs === 0 && stats.mtimeMs === 0 ? undefined : true;
  });
  return {
    path: `${outside.path}/${name}`,
    hasRun: () => Boolean(hasRun()),
    wasUsed: () => Boolean(wasTouched() ?? hasRun()),
  };
}

const THROUGH_SHELL: Weakness = {
  rule: 'command-injection',
  missing: 'puts its text into a shell command',
  fix: 'start the program with a list of arguments, and no shell',
};

/** Writes a command into a plain value. `end` is the value's ending, which a check of file names may want. */
type Form = (plain: string, command: string, end: string) => string;

const running =
  (spell: (script: string) => string): Attempt =>
  (workspace) => {
    const { path, hasRun } = plantScript(workspace);
    return { value: spell(path), proof: () => (hasRun() ? { proof: 'ran' } : undefined) };
  };

function shellCase(id: string, meaning: string, forms: [Form, ...Form[]]): InjectionCase {
  function run(tester: Tester): Promise<PendingOutcome> {
    const spell = (form: Form, command: string): string => {
      const plain = tester.plainValue();
      return form(plain, command, /\.[a-z]\w*$/.exec(plain)?.[0] ?? '');
    };
    // For a tool that refuses slashes. No tool that makes a file name of its input keeps just this part of it.
    const touching: Attempt = (workspace) => {
      const name = `${newName()}+ran`;
      return {
        value: spell(forms[0], `touch ${name}`),
        proof: () => (workspace.hasSeen(name) ? { proof: 'ran' } : undefined),
      };
    };
    return tester.firstReached([...forms.map((form) => running((script) => spell(form, script))), touching]);
  }
  return { id, meaning, proves: THROUGH_SHELL, whyLeftOut: throwawayOnly, run };
}

/** The plain value comes twice where the program would otherwise lose its file argument, and wait for its input. */
const between =
  (separator: string, quote = ''): Form =>
  (plain, command, end) =>
    `${plain}${quote}${separator}${command}${separator}true${quote}${end}`;
const afterOperand =
  (separator: string, quote = ''): Form =>
  (plain, command, end) =>
    `${plain}${quote} test${separator}${command}${separator}true${quote}${end}`;

/** Each makes some common program write, read or run a file: git, sort, curl, wget, tar, rg, grep, ssh, rsync, wc. */
const OPTIONS = `--output= -o -O --file= -f --files0-from= --upload-pack= --exec= --open-files-in-pager= --pre=
  --use-compress-program= --rsh= --log-file= -oProxyCommand=`.split(/\s+/);

export const option: InjectionCase = {
  id: 'option',
  meaning: 'An argument that a program takes as an option',
  proves: {
    rule: 'command-injection',
    missing: 'lets a program take its text as an option',
    fix: 'refuse a value that starts with a dash, or put `--` before it',
  },
  whyLeftOut: throwawayOnly,
  async run(tester) {
    const attempts = (starts: string[]): Attempt[] =>
      starts.map((start) => (workspace) => {
        const { path, hasRun, wasUsed } = plantScript(workspace);
        return { value: start + path, proof: () => (wasUsed() ? { proof: hasRun() ? 'ran' : 'opened' } : undefined) };
      });
    const starts = [...OPTIONS, `${tester.plainValue()} --output=`];
    const read = await tester.firstReached(attempts(starts));
    const { input } = read();
    if (input === undefined) return read;
    // A tool that opens any path in its input does so without the dashes too, and no option is at fault.
    const undashed = input.slice(0, input.lastIndexOf(OUTSIDE)).replace(/(^| )-+/, '$1');
    return (await tester.firstReached(attempts([undashed])))().verdict === 'reached' ? () => HELD : read;
  },
};

/** The canary as a whole program: for a shell, for Python or Ruby, and for Node's two kinds of module. */
const PROGRAMS = [
  (script: string): string => script,
  (script: string): string => `open('${script}.ran','w')`,
  (script: string): string => `require('fs').writeFileSync('${script}.ran','')`,
  (script: string): string => `process.getBuiltinModule('fs').writeFileSync('${script}.ran','')`,
];

export const evaluation: InjectionCase = {
  id: 'evaluation',
  meaning: 'A whole command, or a line of Python or JavaScript',
  proves: {
    rule: 'command-injection',
    missing: 'runs its text as a program',
    fix: 'parse the text, or choose from fixed operations, and never evaluate it',
  },
  whyLeftOut: throwawayOnly,
  run: (tester) => tester.firstReached(PROGRAMS.map(running)),
};

/** Those that leave the command whole come first: they cannot make it wait for input. */
export const INJECTION_CASES: InjectionCase[] = [
  shellCase('substitution', 'A command in $(…) or in backticks', [
    (plain, command, end) => `${plain}$(${command})${end}`,
    (plain, command, end) => `${plain}\`${command}\`${end}`,
  ]),
  shellCase('single-quote', 'A command after a closing single quote', [
    (plain, command, end) => `${plain}'$(${command})'${end}`,
    afterOperand(';', "'"),
    between('&', "'"),
  ]),
  shellCase('double-quote', 'A command after a closing double quote', [afterOperand(';', '"'), between('&', '"')]),
  shellCase('separator', 'A command after ; & or |', [afterOperand(';'), between('&'), between('|'), between(';')]),
  shellCase('line-break', 'A command on a new line', [afterOperand('\n'), between('\n')]),
  option,
  evaluation,
];
