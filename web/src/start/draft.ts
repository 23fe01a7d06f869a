import { useEffect, useState } from 'react';
import type { RunRequest, Source } from '../../../src/ui/protocol.js';

const BLANK = { command: '', env: '', cwd: '', url: '', headers: '', name: '', timeout: '', login: false };

export type Draft = typeof BLANK;
export type EditDraft = (changes: Partial<Draft>) => void;

/** Kept in memory only, so that coming back after a failure loses nothing and no secret reaches the disk. */
let lastDraft = BLANK;

/** What was typed stays only for the same target, so that its secrets go to no other. */
export function fillDraft(from: 'command' | 'url', target: string, name: string): void {
  if (lastDraft[from].trim() !== target) lastDraft = { ...BLANK, [from]: target, name };
}

export function useDraft(): [Draft, EditDraft] {
  const [draft, setDraft] = useState(lastDraft);
  useEffect(() => {
    lastDraft = draft;
  }, [draft]);
  return [draft, (changes) => setDraft((present) => ({ ...present, ...changes }))];
}

export function liveSource(from: 'command' | 'url', { command, env, cwd, url, headers, login, name }: Draft): Source {
  return from === 'command' ? { from, command, env, cwd, name } : { from, url, headers, login, name };
}

export function timeoutOf({ timeout }: Draft): Pick<RunRequest, 'timeoutSeconds'> {
  return timeout ? { timeoutSeconds: Number(timeout) } : {};
}
