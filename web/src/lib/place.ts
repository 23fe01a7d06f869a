// Where the user was on each page of this browser tab, so that a reload or a visit elsewhere brings them back to it.
import { useLayoutEffect } from 'react';
import { useAddress } from './router.js';

const scrollKey = (): string => `scroll ${location.pathname}${location.search}`;

export const savedScroll = (): number => Number(sessionStorage.getItem(scrollKey()));

/** The address of a page with the filters and the choice that it last had. */
export const lastVisitTo = (page: string, path = page): string => sessionStorage.getItem(`visit ${page}`) ?? path;

/** Call it once the page has its data, and so its height. */
export function useKeptPlace(page: string, isReady = true): void {
  const { pathname, search } = useAddress();
  useLayoutEffect(() => {
    if (!isReady) return;
    // The browser's own attempt comes before the data does.
    history.scrollRestoration = 'manual';
    const top = savedScroll();
    if (!page || top === 0) return;
    scrollTo(0, top);
    // The fonts change the height of what lies above.
    if (document.fonts.status === 'loading') void document.fonts.ready.then(() => scrollTo(0, top));
  }, [page, isReady]);
  useLayoutEffect(() => {
    if (!isReady) return;
    const save = (): void => {
      if (location.pathname === pathname) sessionStorage.setItem(scrollKey(), String(scrollY));
    };
    sessionStorage.setItem(`visit ${page}`, pathname + search);
    save();
    addEventListener('scroll', save);
    return () => removeEventListener('scroll', save);
  }, [page, isReady, pathname, search]);
}
