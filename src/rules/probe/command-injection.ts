import { examplesOf, given, provenRule } from './proof.js';

const CODE =
  'TypeScript: `execFile("grep", ["--", text, file])`. Python: `subprocess.run(["grep", "--", text, file])`.';

export const commandInjection = provenRule(
  {
    id: 'command-injection',
    owasp: ['MCP05', 'ASI02', 'ASI05'],
    title: "A tool's text reaches a shell, or a program's options",
    why: "Its input made it run, read or overwrite a canary file. Whoever steers the model can run any command with the server's rights the same way.",
    fix: `Start the program with a list of arguments and no shell, and put \`--\` before the caller's text. ${CODE}`,
  },
  examplesOf('critical', '/phrase', {
    rule: 'command-injection',
    case: 'substitution',
    effect: 'ran',
    input: 'test$(/canary/1)',
  }),
  ([proof], missing, fix) => {
    const effect = proof?.effect === 'ran' ? 'a canary command ran' : 'the program opened a canary file';
    return { severity: 'critical', message: `${missing}: ${effect}${given(proof)}`, fix: `${fix}. ${CODE}` };
  },
);
