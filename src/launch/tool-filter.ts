import { createRequire } from 'node:module';
import type Picomatch from 'picomatch';

export interface ToolPatterns {
  allow?: readonly string[] | undefined;
  deny?: readonly string[] | undefined;
}

function matcher(patterns: readonly string[], whenNone: boolean): (name: string) => boolean {
  if (patterns.length === 0) return () => whenNone;
  // Most servers have no patterns, and loading the library would slow their start.
  const picomatch: typeof Picomatch = createRequire(import.meta.url)('picomatch');
  const isMatch = picomatch([...patterns], { bash: true, dot: true, nocase: true, nonegate: true });
  return (name) => isMatch(name);
}

/** Whether `--allow-tool` and `--deny-tool` leave a tool switched on. Denial wins. */
export function toolFilter({ allow = [], deny = [] }: ToolPatterns): (name: string) => boolean {
  const [isAllowed, isDenied] = [matcher(allow, true), matcher(deny, false)];
  return (name) => isAllowed(name) && !isDenied(name);
}
