import { useCallback, useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from '../../../src/base/errors.js';
import { token } from './token.js';

interface Options {
  method?: 'POST' | 'DELETE';
  body?: unknown;
  signal?: AbortSignal;
}

export async function request(path: string, { method, body, signal }: Options = {}): Promise<Response> {
  const sent = token.get();
  const response = await fetch(`/api${path}`, {
    method,
    signal,
    headers: { authorization: `Bearer ${sent}`, 'content-type': 'application/json' },
    body: body === undefined ? undefined : JSON.stringify(body),
  }).catch(() => {
    throw new Error('Atalaya is not answering. Check that `atalaya ui` is still running');
  });
  if (response.ok) return response;
  if (response.status === 401 && token.get() === sent) token.set(null);
  const { problem } = await response.json().catch(() => ({}));
  throw new Error(problem ?? `Atalaya answered with status ${response.status}`);
}

export async function api<T>(path: string, options?: Options): Promise<T> {
  return (await request(path, options)).json();
}

export interface Loaded<T> {
  data?: T;
  problem?: string;
  /** What is there stays on screen meanwhile. */
  reload(): Promise<void>;
}

export function useLoad<T>(path: string): Loaded<T> {
  const [result, setResult] = useState<{ path: string; data?: T; problem?: string }>();
  const load = useCallback(
    (signal?: AbortSignal): Promise<void> =>
      api<T>(path, { signal }).then(
        (data) => setResult({ path, data }),
        (error) => void (signal?.aborted || setResult({ path, problem: messageOf(error) })),
      ),
    [path],
  );
  useEffect(() => {
    const stop = new AbortController();
    void load(stop.signal);
    return () => stop.abort();
  }, [load]);
  const reload = useCallback(() => load(), [load]);
  return { ...(result?.path === path && result), reload };
}

const REFRESH_MS = 1_000;

/** Like `useLoad`, but it loads again a second after each answer, while `keepsOn` says so and the page is in sight. */
export function useLive<T>(path: string, keepsOn: (data: T) => boolean = () => true): Loaded<T> {
  const loaded = useLoad<T>(path);
  const { data, problem } = loaded;
  const refresh = useEffectEvent(() => document.hidden || (data && !keepsOn(data)) || loaded.reload());
  useEffect(() => {
    if (!data && !problem) return;
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  }, [data, problem]);
  return loaded;
}

export interface Action {
  run(work: () => Promise<unknown>): Promise<void>;
  isBusy: boolean;
  problem?: string;
}

/** The state of something that the user set off. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false });
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (state.isBusy) return;
    setState({ isBusy: true });
    try {
      await work();
      setState({ isBusy: false });
    } catch (error) {
      setState({ isBusy: false, problem: messageOf(error) });
    }
  }
  return { ...state, run };
}
