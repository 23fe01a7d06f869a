import type { ReactNode } from 'react';

const PATHS = {
  alert: 'M8 2.2 14.3 13H1.7zM8 6.5v3M8 11.3v.1',
  back: 'M13 8H3m4.5-4.5L3 8l4.5 4.5',
  check: 'm3 8.5 3.2 3.2L13 4.8',
  close: 'm4 4 8 8m0-8-8 8',
  down: 'm4 6 4 4 4-4',
  download: 'M8 2v8M4.5 6.8 8 10.3l3.5-3.5M2.5 13.5h11',
  file: 'M3.5 1.5h6l3 3v10h-9zM9 1.5V5h3.5',
  forward: 'M3 8h10M8.5 3.5 13 8l-4.5 4.5',
  lock: 'M3.5 7.5h9v6.5h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5',
  minus: 'M4 8h8',
  moon: 'M13.5 9.5a5.8 5.8 0 0 1-7-7 5.8 5.8 0 1 0 7 7z',
  repeat: 'M13.3 6.5a5.5 5.5 0 1 0 0 3M13.5 2.5v4h-4',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0zm-1.2 3.3L14 14',
  sun: 'M11 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0zM8 1v1.5m0 11V15M1 8h1.5m11 0H15M3 3l1 1m8 8 1 1M3 13l1-1m8-8 1-1',
  trash: 'M2.5 4h11M6 4V2h4v2M4 4l.7 10h6.6L12 4',
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function Tower(): ReactNode {
  return (
    <svg className="tower" viewBox="7 4 18 24" aria-hidden="true">
      <path d="M8 5h4v3h2V5h4v3h2V5h4v7l-3 2 1.5 13h-13L11 14l-3-2z" />
      <path className="tower-light" d="M14 21v-4a2 2 0 0 1 4 0v4z" />
    </svg>
  );
}
