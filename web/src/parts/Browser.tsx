import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { Link, setQuery, useAddress, withQuery } from '../lib/router.js';
import { Growing } from './Growing.js';
import { Icon } from './Icon.js';

/** Matches the width at which the stylesheet shows one pane at a time. */
const isOnePane = (): boolean => matchMedia('(width < 860px)').matches;

export function SearchBox({ label, chosenBy }: { label: string; chosenBy?: string }): ReactNode {
  const value = useAddress().searchParams.get('q') ?? '';
  return (
    <label className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => setQuery({ q: event.target.value, ...(chosenBy && { [chosenBy]: undefined }) })}
      />
    </label>
  );
}

function moveByArrow(event: KeyboardEvent): void {
  const row = (event.target as HTMLElement).closest('li');
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  const link = next?.querySelector('a');
  if (!link) return;
  event.preventDefault();
  link.focus();
  if (!isOnePane()) link.click();
}

interface Props<T> {
  noun: string;
  /** The query parameter that holds the chosen item's key. */
  parameter: string;
  items: readonly T[];
  toolbar: ReactNode;
  empty: ReactNode;
  row(item: T): ReactNode;
  detail(item: T): ReactNode;
}

/** A list beside the details of one of its items. On a phone they take turns. */
export function Browser<T extends { key: string }>(props: Props<T>): ReactNode {
  const { noun, parameter, items, row, detail } = props;
  const wanted = useAddress().searchParams.get(parameter);
  const picked = items.find(({ key }) => key === wanted);
  const current = picked ?? items[0];
  const pane = useRef<HTMLElement>(null);
  const lastRow = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!isOnePane()) return;
    const destination = picked ? pane.current : lastRow.current;
    destination?.focus({ preventScroll: true });
    destination?.scrollIntoView({ block: picked ? 'start' : 'center' });
  }, [picked]);

  return (
    <div className="browser" data-picked={picked !== undefined}>
      <div className="browser-list">
        {props.toolbar}
        <Growing items={items} including={picked && items.indexOf(picked)} onScroll>
          {(shown) => (
            <ul className="rows" aria-label={`${noun}s`} onKeyDown={moveByArrow}>
              {shown.map((item, position) => (
                <li key={item.key}>
                  <Link
                    to={withQuery({ [parameter]: item.key })}
                    replace={!isOnePane()}
                    aria-current={item === current}
                    tabIndex={item === current || (position === 0 && !shown.includes(current as T)) ? 0 : -1}
                    onFocus={(event) => {
                      lastRow.current = event.currentTarget;
                    }}
                  >
                    {row(item)}
                  </Link>
                </li>
              ))}
            </ul>
          )}
        </Growing>
        {!current && props.empty}
      </div>
      {current && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <section key={current.key} ref={pane} className="browser-detail" aria-label={`Chosen ${noun}`} tabIndex={0}>
          <Link className="back" to={withQuery({ [parameter]: undefined })} replace>
            <Icon name="back" /> All {noun}s
          </Link>
          {detail(current)}
        </section>
      )}
    </div>
  );
}
