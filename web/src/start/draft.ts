import { useSyncExternalStore } from 'react';
import type { RunRequest, Source } from '../../../src/ui/protocol.js';
import { encodeFiles } from './files.js';

const BLANK = {
  ...{ command: '', env: '', cwd: '', url: '', headers: '', login: false, name: '', timeout: '', llm: false },
  ...{ files: [] as File[], placeholders: '', tools: '', args: '', publicHost: '', slow: false },
  ...{ spec: '', words: '', path: '', skipTools: '', read: '', write: '', noSandbox: false },
  /** The targets that the headers and the variables were last sent to. */
  sentTo: {} as { url?: string; command?: string; spec?: string },
  /** What was taken out of the form when the target changed. */
  setAside: undefined as { headers?: string; env?: string } | undefined,
};

export type Draft = typeof BLANK;

/** Kept in memory only, so that coming back after a failure loses nothing and no secret reaches the disk. */
let draft = BLANK;
const changes = new EventTarget();

function subscribe(onChange: () => void): () => void {
  changes.addEventListener('change', onChange);
  return () => changes.removeEventListener('change', onChange);
}

export const useDraft = (): Draft => useSyncExternalStore(subscribe, () => draft);

const originOf = (url: string): string => (URL.canParse(url.trim()) ? new URL(url.trim()).origin : url);
const withoutFlags = (command: string): string => command.replace(/\s-\S*/g, '').trim();

/** Secrets that were typed for one server leave the form as soon as it names another. */
function withoutOthersSecrets(next: Draft): Draft {
  const { url, ...started } = next.sentTo;
  if (url !== undefined && originOf(url) !== originOf(next.url)) {
    const setAside = next.headers.trim() ? { headers: next.headers } : undefined;
    return { ...next, headers: '', name: '', login: false, sentTo: started, setAside };
  }
  if (Object.entries(started).some(([field, sent]) => withoutFlags(sent) !== withoutFlags(next[field as 'spec']))) {
    const setAside = next.env.trim() ? { env: next.env } : undefined;
    return { ...next, env: '', words: '', name: '', read: '', write: '', noSandbox: false, sentTo: { url }, setAside };
  }
  return next;
}

export function editDraft(edits: Partial<Draft>): void {
  draft = withoutOthersSecrets({ ...draft, ...edits });
  changes.dispatchEvent(new Event('change'));
}

/** The props that tie a field to a member of the draft. */
export function bind(key: { [K in keyof Draft]: Draft[K] extends string ? K : never }[keyof Draft]): {
  value: string;
  onEdit(value: string): void;
} {
  return { value: draft[key], onEdit: (value) => editDraft({ [key]: value }) };
}

/** A file of the same name replaces the earlier one only if it is that very file. */
export function addFiles(added: File[]): void {
  const identityOf = ({ name, size, lastModified }: File): string => JSON.stringify([name, size, lastModified]);
  editDraft({ files: [...new Map([...draft.files, ...added].map((file) => [identityOf(file), file])).values()] });
}

/** The request's source, as the form has it now. */
export async function takeSource(from: Exclude<Source['from'], 'lab' | 'history'>): Promise<Source> {
  const { command, env, cwd, url, headers, login, name, spec, words, path, files, placeholders, sentTo } = draft;
  if (from === 'files') return { from, files: await encodeFiles(files), env: placeholders };
  if (from === 'machine') return { from, env: placeholders };
  if (from === 'path') return { from, path, env: placeholders };
  // A command and a package share the field of variables.
  editDraft({ sentTo: from === 'url' ? { ...sentTo, url } : { url: sentTo.url, command, spec }, setAside: undefined });
  if (from === 'package') return { from, spec, words, env };
  return from === 'command' ? { from, command, env, cwd, name } : { from, url, headers, login, name };
}

export function settingsOf({ timeout, read, write, noSandbox }: Draft): Partial<RunRequest> {
  return { read, write, noSandbox, ...(timeout && { timeoutSeconds: Number(timeout) }) };
}

/** The form as it was sent, by the id of its run and then of its report, until the page is reloaded. */
export const sentDrafts = new Map<string, Draft>();

export function keepSentDraft(runId: string): void {
  sentDrafts.set(runId, draft);
}

export function draftOf({ kind, source, timeoutSeconds, tools = [], skipTools = [], ...settings }: RunRequest): Draft {
  const { from, ...fields } = source;
  const hasPlaceholders = from === 'files' || from === 'machine' || from === 'path';
  return {
    ...BLANK,
    ...settings,
    ...(fields as Partial<Draft>),
    ...(hasPlaceholders && { env: '', placeholders: source.env ?? '' }),
    timeout: String(timeoutSeconds ?? ''),
    tools: tools.join(', '),
    skipTools: skipTools.join(', '),
  };
}
