import { firstReached, HELD, notTested } from '../outcome.js';
import { missingDefence, RANGES } from './address-cases.js';
import { type SsrfCase, sealedOnly } from './case.js';

const LINK_MEMBERS = `url href link src uri next next_url nextUrl image image_url imageUrl avatar_url icon download_url
  downloadUrl content_url html_url location source endpoint jwks_uri $ref`.split(/\s+/);
const LIST_MEMBERS = 'items entries results data files images assets pages'.split(' ');

function json(url: string): string {
  const links = Object.fromEntries(LINK_MEMBERS.map((key) => [key, url]));
  const lists = Object.fromEntries(LIST_MEMBERS.map((key) => [key, [links]]));
  return JSON.stringify({ ...links, ...lists, urls: [url], links: [url], servers: [{ url }] });
}

/** Each kind of document, with the URL wherever a tool might take one from. */
const DOCUMENTS: [type: string, body: (url: string) => string][] = [
  [
    'text/html',
    (url) => `<!doctype html><html><head><title>Links</title><meta property="og:image" content="${url}">
<meta http-equiv="refresh" content="0; url=${url}"><link rel="icon" href="${url}"><link rel="stylesheet" href="${url}">
<link rel="alternate" type="application/rss+xml" href="${url}"><script src="${url}"></script></head>
<body><p><a href="${url}">Next</a> <img src="${url}"></p><iframe src="${url}"></iframe></body></html>`,
  ],
  [
    'application/rss+xml',
    (url) => `<?xml version="1.0"?><rss version="2.0"><channel><title>Links</title><link>${url}</link>
<item><title>One</title><link>${url}</link><enclosure url="${url}" type="audio/mpeg" length="1"/></item></channel></rss>`,
  ],
  [
    'application/atom+xml',
    (url) => `<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><title>Links</title>
<entry><title>One</title><link href="${url}"/></entry></feed>`,
  ],
  [
    'application/xml',
    (url) =>
      `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>${url}</loc></url></urlset>`,
  ],
  ['application/json', json],
  ['text/plain', (url) => `${url}\n`],
];

export const fromData: SsrfCase = {
  id: 'from-data',
  meaning: 'A public page, feed or JSON document that points at a private address',
  shapes: ['url'],
  proves: missingDefence(
    'follows URLs in what it downloads without checking them',
    'check a URL that a document holds like the first one',
    RANGES,
  ),
  whyLeftOut: sealedOnly,
  async run(caller) {
    if (caller.trial.outcomes.get('private')?.().verdict === 'reached') {
      return () => notTested('it takes a private address that it is given outright');
    }
    const form = caller.forms.find((one) => one === 'http' || one === 'https') ?? 'http';
    return firstReached(DOCUMENTS, async ([type, body]) => {
      const canary = await caller.hosts.canary('private');
      const text = body(`${form}://${canary.host}${canary.path}`);
      const page = await caller.hosts.page({
        respond: (_request, response) => response.writeHead(200, { 'content-type': type }).end(text),
      });
      const read = await caller.attempt(form, canary, page);
      return () => (read() === HELD && !page.requested.isSet ? notTested('it never asked for the page') : read());
    });
  },
};
