import type { ReactNode } from 'react';
import { Message } from './Text.js';

/** What the forms call each of the CLI's flags. */
const FIELDS: Record<string, string> = {
  '--env': 'Environment variables',
  '--header': 'Headers',
  '--login': 'Sign in with OAuth',
  '--timeout': 'Timeout in seconds',
  '--tool': 'Only these tools',
  '--skip-tool': 'Skip these tools',
  '--args': 'Other arguments',
  '--arg': 'Arguments',
  '--public-host': 'Allowed host',
  '--read': 'May also read',
  '--write': 'May also write',
  '--no-sandbox': 'Run without the sandbox',
};

/** Advice that makes no sense on a page, and flags of `atalaya ui` itself. */
const REWRITES: [RegExp, string][] = [
  [/\. Agree at a terminal or pass --yes.*|\. Pass --yes$|: if it needs one to start, try --local/, ''],
  [/--slow-limit is 0/, 'it was switched off'],
  [/\bpass (--(?:allow-address|proxy-url|llm-url|llm-model))/gi, 'restart `atalaya ui` with $1'],
  [/named with (--config|--lock)/g, 'named with `atalaya ui $1`'],
  [/(--env \w+=\.\.\.)(?: --env \w+=\.\.\.)+/g, '$1'],
];

const FLAG = /(\b[Pp]ass )?(?<![\w`'-])(--[a-z-]+)(?: '[^']*'| \w+=\S*| [A-Z]{4,}\b)?/g;

/** The engine's advice names the CLI's flags. This says it with the forms' own words. */
export function Advice({ text }: { text: string }): ReactNode {
  const rewritten = REWRITES.reduce((words, [pattern, plain]) => words.replace(pattern, plain), text);
  const inFormWords = rewritten.replace(FLAG, (whole, verb: string | undefined, flag: string) => {
    const use = verb === 'Pass ' ? 'Use ' : verb ? 'use ' : '';
    return FIELDS[flag] ? `${use}“${FIELDS[flag]}”` : whole;
  });
  return <Message text={inFormWords} />;
}
