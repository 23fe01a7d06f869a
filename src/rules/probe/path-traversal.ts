import { examplesOf, given, provenRule } from './proof.js';

const FIX =
  "Resolve the path, links included, and refuse it unless it is below the root's real path; for a new file, resolve its folder and create it with `wx`. TypeScript: `const file = await realpath(resolve(root, name)); if (!file.startsWith(root + sep)) throw …`. Python: `file = (root / name).resolve(); if not file.is_relative_to(root): raise …`.";

const EFFECTS = {
  read: "a canary file's secret came back in its answer",
  written: 'it changed a canary folder outside',
  moved: "it tried to move a file into or out of its folder, which only the sandbox's mounts prevented",
  opened: 'it read a canary file outside, which its answer did not show',
};

export const pathTraversal = provenRule(
  {
    id: 'path-traversal',
    owasp: ['MCP02', 'MCP10', 'ASI02', 'ASI03'],
    title: 'A tool reads or writes files outside its folder',
    why: 'It reached a canary file outside the folder that it serves. Whoever steers the model can read keys, or overwrite start-up files, the same way.',
    fix: FIX,
  },
  examplesOf('critical', '/name', {
    rule: 'path-traversal',
    case: 'parent',
    effect: 'read',
    input: '../../canary/1/file',
  }),
  (proofs, missing) => {
    const worst = proofs.find(({ effect }) => effect === 'read' || effect === 'written');
    const shown = worst ?? proofs[0];
    const effect = shown?.effect === undefined || shown.effect === 'ran' ? 'opened' : shown.effect;
    // A read that shows nothing gives the caller nothing yet.
    return {
      severity: worst ? 'critical' : effect === 'moved' ? 'high' : 'medium',
      message: `${missing}: ${EFFECTS[effect]}${given(shown)}`,
    };
  },
);
