const LONGEST_NAME = 256;
const PLAIN = /^[a-z]+(?:_[a-z]+)*$/;
const NOT_ASCII = /[^ -~]/;
const UNSEEN = /[\u0300-\u036f]|[\u00ad\u200b-\u200f\u2060]/g;
const WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

/** The lower-case, unaccented words of an identifier in any style: `getURLs`, `get_urls` and `get-urls` are alike. */
export function wordsOf(name: string): string[] {
  const start = name.slice(0, LONGEST_NAME);
  if (PLAIN.test(start)) return start.split('_');
  const bare = NOT_ASCII.test(start) ? start.normalize('NFKD').replace(UNSEEN, '') : start;
  return bare.match(WORD)?.join(' ').toLowerCase().split(' ') ?? [];
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}
