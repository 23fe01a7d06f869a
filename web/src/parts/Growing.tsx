import { type ReactNode, useEffect, useRef, useState } from 'react';
import { numberOf } from '../lib/format.js';
import { savedScroll } from '../lib/place.js';

const STEP = 60;
/** In pixels. */
const LOWEST_ROW = 40;

interface Props<T> {
  items: readonly T[];
  /** Also grow as the end scrolls into view. Only for the last list on a page. */
  onScroll?: boolean;
  /** The position of a row that must be among the first shown. */
  including?: number;
  children(shown: readonly T[]): ReactNode;
}

/** Renders the start of a list, so that 10,000 rows open as fast as 60. */
export function Growing<T>({ items, onScroll, including = 0, children }: Props<T>): ReactNode {
  const [count, setCount] = useState(
    () => STEP + Math.max(including, onScroll ? Math.floor(savedScroll() / LOWEST_ROW) : 0),
  );
  const end = useRef<HTMLButtonElement>(null);
  const left = items.length - count;
  useEffect(() => {
    if (!onScroll || left <= 0 || !end.current) return;
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && setCount(count + STEP), {
      rootMargin: '600px',
    });
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [onScroll, count, left]);
  return (
    <>
      {children(items.slice(0, count))}
      {left > 0 && (
        <button ref={end} type="button" className="show-more" onClick={() => setCount(count + STEP)}>
          Show more ({numberOf(left)} left)
        </button>
      )}
    </>
  );
}
