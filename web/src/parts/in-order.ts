import { createElement, Fragment, type ReactNode } from 'react';

/** For lists that never reorder and whose members have no identity: a server can give two tools one name. */
export function inOrder<T>(items: readonly T[], render: (item: T, position: number) => ReactNode): ReactNode {
  return items.map((item, position) => createElement(Fragment, { key: position }, render(item, position)));
}
