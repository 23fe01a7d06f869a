import path from 'node:path';
import { findProgram } from '../launch/programs.js';
import { startsElsewhere } from '../launch/shell.js';
import type { Confinement, SandboxOptions } from '../model/sandbox.js';
import { bubblewrapProblem } from './bubblewrap.js';
import type { Command } from './files/grants.js';
import { OWN_FOLDER } from './files/mounts.js';
import { isInside, realOf, statOf, tooWideCheck } from './files/paths.js';

/** Sandboxes do not nest, so an `atalaya run` that is audited or probed leaves its server in the one around it. */
export const isInSandbox = (): boolean => statOf(OWN_FOLDER) !== undefined;

/** A repository's own script must not get out of the sandbox by being named `docker`. */
export function engineOf({ command, env, cwd }: Command): string | undefined {
  const program = findProgram(command, env.PATH, cwd) ?? '/';
  const isUsers = program === findProgram(path.basename(command), process.env.PATH, '/');
  const isProjects = isInside(realOf(program), cwd) && !tooWideCheck()(cwd);
  return isUsers || !isProjects ? startsElsewhere(command) : undefined;
}

/** Why bubblewrap will not confine a command, if it will not. */
export async function exemptionOf(command: Command, { sandbox }: SandboxOptions): Promise<Confinement | undefined> {
  const engine = engineOf(command);
  if (engine) return { by: 'engine', reason: engine };
  const reason = sandbox === false ? '--no-sandbox was given' : await bubblewrapProblem();
  return reason ? { by: 'none', reason } : undefined;
}
