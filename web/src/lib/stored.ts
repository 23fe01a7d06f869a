import { useSyncExternalStore } from 'react';

export interface Stored {
  get(): string | null;
  set(value: string | null): void;
  subscribe(onChange: () => void): () => void;
}

/** A value that outlasts a reload and is shared by this origin's tabs. */
export function stored(key: string): Stored {
  return {
    get: () => localStorage.getItem(key),
    set(value): void {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      // Browsers tell only the other tabs.
      dispatchEvent(new Event('storage'));
    },
    subscribe(onChange): () => void {
      addEventListener('storage', onChange);
      return () => removeEventListener('storage', onChange);
    },
  };
}

export function useStored(value: Stored): string | null {
  return useSyncExternalStore(value.subscribe, value.get);
}
