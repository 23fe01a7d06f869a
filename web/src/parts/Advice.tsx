import type { ReactNode } from 'react';
import { Message } from './Text.js';

const FIELDS = {
  '--env': 'Environment variables',
  '--header': 'Headers',
  '--login': 'Sign in with OAuth',
  '--timeout': 'Timeout in seconds',
  '--tool': 'Only these tools',
  '--public-host': 'Allowed host',
};

/** The engine's advice names the CLI's flags. This adds what the forms call them. */
export function Advice({ text }: { text: string }): ReactNode {
  const flags = new Set(text.match(/--[a-z-]+/g));
  const fields = Object.entries(FIELDS).flatMap(([flag, field]) => (flags.has(flag) ? `${flag} is “${field}”` : []));
  return (
    <>
      <Message text={text} /> {fields.length > 0 && <small>In the form, {fields.join(' and ')}.</small>}
    </>
  );
}
