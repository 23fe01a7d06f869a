import { stored } from './stored.js';

export const token = stored('atalaya-token');

/** Takes the token out of the address, so that the address can be copied or shown on a screen. */
function takeFromAddress(): void {
  const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (!given) return;
  history.replaceState(history.state, '', location.pathname + location.search);
  token.set(given);
}

export function watchToken(): void {
  takeFromAddress();
  addEventListener('hashchange', takeFromAddress);
}
