import { unescape as percentDecode } from 'node:querystring';
import type { UrlTarget } from '../../model/target.js';
import { urlSecrets } from '../../secrets/describe-target.js';

/** The target as `fetch` needs it, which refuses a URL with `user:password@`. */
export function splitTarget(target: UrlTarget): { url: URL; headers: Headers } {
  const url = URL.parse(target.url);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('its address is not an http or https URL');
  const headers = new Headers();
  if (url.username || url.password) {
    const login = `${percentDecode(url.username)}:${percentDecode(url.password)}`;
    headers.set('authorization', `Basic ${Buffer.from(login).toString('base64')}`);
    [url.username, url.password] = ['', ''];
  }
  for (const [name, value] of Object.entries(target.headers ?? {})) {
    try {
      headers.set(name, value);
    } catch {
      // The library's own message would quote the value.
      throw new Error(`the header ${name} has a character that HTTP does not allow`);
    }
  }
  return { url, headers };
}

/** Any header counts, because servers give their own names to theirs. */
export function hasCredentials(target: UrlTarget): boolean {
  return Object.keys(target.headers ?? {}).length > 0 || urlSecrets(new URL(target.url)).length > 0;
}

/** The target as a stranger would ask for it; undefined when its very address is the secret. */
export function withoutCredentials(target: UrlTarget): UrlTarget | undefined {
  const { url } = splitTarget(target);
  if (urlSecrets(url).length > 0) url.search = '';
  return urlSecrets(url).length > 0 ? undefined : { ...target, url: url.href, headers: {} };
}
