import { type ComponentProps, type MouseEvent, type ReactNode, useMemo, useSyncExternalStore } from 'react';

function subscribe(onChange: () => void): () => void {
  addEventListener('popstate', onChange);
  return () => removeEventListener('popstate', onChange);
}

export function useAddress(): URL {
  const href = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => new URL(href), [href]);
}

interface Move {
  replace?: boolean;
  state?: unknown;
}

export function navigate(to: string, { replace, state = null }: Move = {}): void {
  const from = location.pathname;
  history[replace ? 'replaceState' : 'pushState'](state, '', to);
  dispatchEvent(new PopStateEvent('popstate'));
  if (location.pathname.split('/', 3).join() !== from.split('/', 3).join()) scrollTo(0, 0);
}

export type Query = Record<string, string | number | undefined>;

/** The present address with these parameters set, or removed where they are empty. */
export function withQuery(changes: Query): string {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined || value === '') url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.pathname + url.search;
}

export function setQuery(changes: Query): void {
  navigate(withQuery(changes), { replace: true, state: history.state });
}

export function Link({ to, replace, state, ...rest }: { to: string } & Move & ComponentProps<'a'>): ReactNode {
  function follow(event: MouseEvent): void {
    if (event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to, { replace, state });
  }
  return <a {...rest} href={to} onClick={follow} />;
}

export const auditPath = (id: string): string => `/audits/${encodeURIComponent(id)}`;
export const comparePath = (before: string, after: string): string =>
  `/compare/${encodeURIComponent(before)}/${encodeURIComponent(after)}`;
