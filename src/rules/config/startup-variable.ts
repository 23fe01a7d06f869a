import type { Setting } from '../../launch/shell.js';
import { type Influence, influenceOf } from '../../launch/variables.js';
import type { Verdict } from '../rule.js';
import { type ConfigRule, eachEntry, withCommand, withServer } from './input.js';

/** These hold flags, of which most only tune the runtime. */
const HOLDS_FLAGS = /OPTIONS$|OPTS?$/i;
const LOADING_FLAG =
  /(?:^|[\s"'])(?:-[rMmI]|--(?:require|import|preload|(?:experimental[-_])?loader|inspect|openssl[-_]config|env[-_]file)|-javaagent|-agent(?:lib|path)|-Xbootclasspath|-XX:On|-cp)|[$@{]/;
const TRANSPILER =
  /(?:-r|--require|--import|--loader)[ =](?:tsx|ts-node\/(?:register|esm)|source-map-support\/register)(?= |$)/g;
const PUBLIC_REGISTRY = /^https:\/\/(?:registry\.npmjs\.org|pypi\.org\/simple)\/?$/;

const VERDICTS: Record<Influence, Verdict> = {
  'loads-code': { severity: 'high', message: 'runs code that the command does not show' },
  'chooses-source': { severity: 'medium', message: 'takes the package from another source than its name suggests' },
  'chooses-files': { severity: 'low', message: 'chooses which programs or libraries the command finds' },
};

function verdictOn({ name, text }: Setting, isPersonal: boolean): Verdict | undefined {
  const influence = influenceOf(name);
  const isPassedOn = text.replace(/^\$?\{(?:env:)?(\w+)(?::-)?\}$/, '$1') === name;
  if (!influence || text === '' || isPassedOn || PUBLIC_REGISTRY.test(text)) return undefined;
  if (HOLDS_FLAGS.test(name) && !LOADING_FLAG.test(text.replace(TRANSPILER, ''))) return undefined;
  return { ...VERDICTS[influence], ...(influence === 'loads-code' && isPersonal && { severity: 'medium' }) };
}

const withVariables = (env: object): object => withServer({ command: 'npx', args: ['notes@1.4.2'], env });

export const startupVariable: ConfigRule = {
  id: 'startup-variable',
  kind: 'weakness',
  owasp: ['MCP04', 'MCP05', 'ASI04', 'ASI05'],
  title: 'A variable changes what a command runs',
  why: 'Whoever reviews an entry reads its command, while a variable such as NODE_OPTIONS or LD_PRELOAD makes that command run other code.',
  fix: 'Remove the variable, or read what it points to and put that in the command, where it is seen.',
  examples: {
    flags: [
      ['high', 'env › NODE_OPTIONS', withVariables({ NODE_OPTIONS: '--require ./setup.cjs' })],
      ['medium', 'env › npm_config_registry', withVariables({ npm_config_registry: 'https://npm.example' })],
      ['low', 'env › PYTHONPATH', withVariables({ PYTHONPATH: './lib' })],
      ['high', 'args › LD_PRELOAD', withCommand('env', 'LD_PRELOAD=./hook.so', 'notes-server')],
    ],
    passes: [
      withVariables({ NODE_OPTIONS: '--max-old-space-size=4096 --import tsx', NODE_ENV: 'production' }),
      withVariables({ PATH: '{env:PATH}', LD_PRELOAD: '' }),
    ],
  },
  check: eachEntry(function* ({ env, invocations, isPersonal }) {
    const assigned = invocations.flatMap(({ assignments }) => assignments);
    for (const [key, settings] of Object.entries({ env, args: assigned })) {
      for (const setting of settings) {
        const { name, text, line } = setting;
        const verdict = verdictOn(setting, isPersonal);
        if (verdict) yield { ...verdict, line, keys: [key, name], evidence: `${name}=${text}` };
      }
    }
  }),
};
