import { useSyncExternalStore } from 'react';
import type { RunRequest, Source } from '../../../src/ui/protocol.js';

const BLANK = {
  ...{ command: '', env: '', cwd: '', url: '', headers: '', login: false, name: '', timeout: '', llm: false },
  ...{ files: [] as File[], placeholders: '', tools: '', args: '', publicHost: '', slow: false },
  /** The targets that the headers and the variables were last sent to. */
  sentTo: {} as { url?: string; command?: string },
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
  const { url, command } = next.sentTo;
  if (url !== undefined && originOf(url) !== originOf(next.url)) {
    const setAside = next.headers.trim() ? { headers: next.headers } : undefined;
    return { ...next, headers: '', name: '', login: false, sentTo: { command }, setAside };
  }
  if (command !== undefined && withoutFlags(command) !== withoutFlags(next.command)) {
    return { ...next, env: '', name: '', sentTo: { url }, setAside: next.env.trim() ? { env: next.env } : undefined };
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

export function liveSource(from: 'command' | 'url'): Source {
  const { command, env, cwd, url, headers, login, name } = draft;
  editDraft({ sentTo: { ...draft.sentTo, [from]: draft[from] }, setAside: undefined });
  return from === 'command' ? { from, command, env, cwd, name } : { from, url, headers, login, name };
}

export function timeoutOf({ timeout }: Draft): Pick<RunRequest, 'timeoutSeconds'> {
  return timeout ? { timeoutSeconds: Number(timeout) } : {};
}

/** The form as it was sent, by the id of its run and then of its report, until the page is reloaded. */
export const sentDrafts = new Map<string, Draft>();

export function keepSentDraft(runId: string): void {
  sentDrafts.set(runId, draft);
}

export function draftOf({ source, timeoutSeconds, llm, tools, args, publicHost, slow }: RunRequest): Draft {
  const { from, ...fields } = source;
  const isConfig = from === 'files' || from === 'machine';
  return {
    ...BLANK,
    ...(isConfig ? { placeholders: source.env ?? '' } : (fields as Partial<Draft>)),
    ...{ timeout: String(timeoutSeconds ?? ''), llm: llm ?? false, slow: slow ?? false },
    ...{ tools: tools?.join(', ') ?? '', args: args ?? '', publicHost: publicHost ?? '' },
  };
}
