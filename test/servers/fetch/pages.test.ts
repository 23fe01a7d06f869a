import { brotliCompressSync, constants, deflateRawSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerpt } from '../../../src/servers/fetch/excerpt.js';
import { htmlToMarkdown } from '../../../src/servers/fetch/html.js';
import { childEnv, pour, startNetwork } from '../../guard/support/network.js';
import { testProxy } from '../../proxy/support.js';
import { fetchServer, page, pdf } from './support.js';

const refusal = (pattern) => ({ isError: true, text: expect.stringMatching(pattern) });
const PROSE = 'The tower watches the coast, and its keeper writes down every ship that passes by day or night. '.repeat(
  8,
);
const ARTICLE = `<!doctype html><html><head><title>Towers</title><script>tracker()</script></head><body>
  <nav><a href="/">Site menu</a></nav>
  <article><h1>Towers</h1><p>${PROSE}</p><h2>More</h2><p>See <a href="../map">the map</a>. ${PROSE}</p></article>
  <footer>Legal footer</footer></body></html>`;

test('an article becomes Markdown without its menus and scripts', () => {
  const prose = PROSE.trim();
  expect(htmlToMarkdown(ARTICLE, 'https://a.example/x/y')).toBe(
    `# Towers\n\n${prose}\n\n## More\n\nSee [the map](https://a.example/map). ${prose}`,
  );
});

test.for([
  ['', ''],
  ['just <b>words</b>', 'just **words**'],
  ['<!DOCTYPE html><TITLE>A &amp; B</TITLE><P>one<P>two', '# A & B\n\none\n\ntwo'],
  ['<html><body><p>in</p></body></html><p>after', 'in\n\nafter'],
  ['<p>seen<span hidden>no</span><span style="DISPLAY: none">no</span><!-- no -->', 'seen'],
  ['<base href="/docs/"><p><a href="a">A</a> <a href="javascript:x()">B</a>', '[A](https://a.example/docs/a) B'],
  [
    '<p>A <img alt="dot" src="data:image/png;base64,AAAA"> <img alt="b" src="/b.png">',
    'A dot ![b](https://a.example/b.png)',
  ],
  ['<pre class="language-md">a_b\n```</pre>', '````md\na_b\n```\n````'],
  [
    '<table><tr><th>a<th>b<tr><td>1|2<td><tr><td colspan=2>3</table>',
    '| a | b |\n| --- | --- |\n| 1\\|2 |  |\n| 3 | |',
  ],
  [
    `<p>Top</p><!--$?--><template id="B:0"></template>Wait<!--$-->more<!--/$--><!--/$--><p>End</p>
    <div hidden id="S:0"><p>One</p><template id="P:1"></template></div><div hidden id="S:1"><p>Two</p></div>
    <div hidden id="S:2">no</div><script>$RS("S:1","P:1")</script><script>$RC("B:0","S:0")</script>`,
    'Top\n\nOne\n\nTwo\n\nEnd',
  ],
])('converts %j', ([html, markdown]) => {
  expect(htmlToMarkdown(html, 'https://a.example/')).toBe(markdown);
});

test.for(['<div hidden>X</div>', '<div style="display:none">X</div>', '<template><p>X</p></template>'])(
  'says when %s hides most of a page',
  (hiding) => {
    const markdown = htmlToMarkdown(`<p>Loading</p>${hiding.replace('X', PROSE)}`, 'https://a.example/');
    expect(markdown).toMatch(/^<error>Most of this page's text \(99%\) is marked as hidden.*\n\nLoading$/);
  },
);

test('untidy pages are read whole or refused, directly and through the proxy of `run`', async () => {
  const korean = `/Subtype/Type0/BaseFont/K/Encoding/UniKS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/K
    /CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)/Supplement 1>>/FontDescriptor<</FontName/K/Flags 6>>>>]`;
  const cut = (coding, bytes) => (_request, response) =>
    response.setHeader('content-encoding', coding).end(bytes.subarray(0, -12));
  const network = await startNetwork({
    '/korean': page('application/pdf', pdf('BT /F 12 Tf 50 700 Td <D56DAD6C> Tj ET', 1, korean)),
    '/headers': (_request, response) => response.setHeader('link', 'x'.repeat(100_000)).end('long headers'),
    '/gate': ({ headers }, response) =>
      headers.cookie === 'pass=1'
        ? response.end('let in')
        : response
            .writeHead(302, { 'set-cookie': ['pass=1', 'foreign=1; Domain=other.example'], location: '/gate' })
            .end(),
    '/gzip': cut('gzip', gzipSync(PROSE)),
    '/br': cut('br', brotliCompressSync(PROSE)),
    '/empty': (_request, response) => response.setHeader('content-encoding', 'gzip').end(),
  });
  const proxy = await testProxy();
  for (const variables of [{}, { ATALAYA_RUN_PROXY: proxy.url }]) {
    const { fetch } = await fetchServer([], { env: childEnv(undefined, variables) });
    for (const [route, end] of [
      ['/korean', '항구'],
      ['/headers', 'long headers'],
      ['/gate', 'let in'],
      ['/empty', '</error>'],
    ]) {
      expect(await fetch(network.url(route))).toEqual({ isError: false, text: expect.stringMatching(`${end}$`) });
    }
    for (const route of ['/gzip', '/br'])
      expect(await fetch(network.url(route))).toEqual(refusal(/body is incomplete/));
    for (const url of [network.inward[0], network.inward[0].replace('http:', 'https:')]) {
      expect(await fetch(url)).toEqual(refusal(/^Refused: .*not public/));
    }
  }
  expect(proxy.decisions.filter(({ allowed }) => !allowed)).toHaveLength(2);
  expect(network.canaryConnections()).toBe(0);
});

test('reading on by each note gives the whole text, in whole characters', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), fc.integer({ min: 1, max: 6 }), (text, length) => {
      let whole = '';
      for (let next = '0'; next; ) {
        const [part, note] = excerpt(text, Number(next), length).split('\n\n<error>');
        expect([...part]).toEqual([...text].slice(Number(next), Number(next) + length));
        whole += part;
        next = note?.match(/start_index of (\d+)/)[1];
      }
      expect(whole).toBe(text);
      expect(excerpt(text, [...text].length, length)).toMatch(/No more content/);
    }),
    { seed: 3 },
  );
});

test('each kind of file becomes text or a short refusal', async () => {
  const report = pdf('BT /F 12 Tf 50 700 Td (Informe del a\\361o) Tj ET');
  const readable = [
    [page('TEXT/HTML; charset=iso-8859-1', Buffer.from('<p>\x80 <b>año</b>', 'latin1')), '€ **año**'],
    [page('text/html', Buffer.from('<meta charset="windows-1251"><p>\xcc\xe8\xf0', 'latin1')), 'Мир'],
    [page('text/html', Buffer.from('\ufeff<p>año', 'utf16le')), 'año'],
    [page('', '<p>no <b>type</b>'), 'no **type**'],
    [page('', 'a_b\nc'), 'a_b\nc'],
    [page('application/ld+json', '{"a":"<b>"}'), '{"a":"<b>"}'],
    [page('application/octet-stream', 'notes'), 'notes'],
    [page('application/pdf', report), 'Informe del año'],
    [page('application/octet-stream', report), 'Informe del año'],
  ];
  const refused = [
    [page('image/png', 'PNG'), /image\/png/],
    [page('application/zip', Buffer.from([0x50, 0x4b, 3, 4, 0])), /application\/zip/],
    [page('', Buffer.from([0, 1, 2])), /binary data/],
    [page('application/pdf', '%PDF-1.4 broken'), /PDF could not be read/],
    [page('application/pdf', pdf('0 0 m 9 9 l S')), /holds no text/],
  ];
  const cases = [...readable, ...refused];
  const network = await startNetwork(Object.fromEntries(cases.map(([route], index) => [`/${index}`, route])));
  const { fetch } = await fetchServer();
  for (const [index, [, expected]] of cases.entries()) {
    const url = network.url(`/${index}`);
    const success = { isError: false, text: `Contents of ${url}:\n${expected}` };
    expect(await fetch(url)).toEqual(typeof expected === 'string' ? success : refusal(expected));
  }
  const { text } = await fetch(network.url('/0'), { raw: true, start_index: 3, max_length: 5 });
  expect(text).toMatch(/:\n€ <b>\n\n<error>.*start_index of 8/);
});

test('endless bodies, bombs and loops end at the default limits', async () => {
  const network = await startNetwork({
    '/bomb': (_request, response) =>
      pour(response.setHeader('content-encoding', 'gzip'), gzipSync(Buffer.alloc(2 ** 20))),
    '/largest': page('text/plain', `${'a'.repeat(4_999_999)}z`),
  });
  const { fetch } = await fetchServer(['--ignore-robots-txt']);
  expect(await fetch(network.url('/loop'))).toEqual(refusal(/more than 5 times \(--max-redirects\)/));
  expect(network.requests).toHaveLength(6);
  for (const route of ['/endless', '/bomb']) expect(await fetch(network.url(route))).toEqual(refusal(/5000000 bytes/));
  expect((await fetch(network.url('/largest'), { start_index: 4_999_998 })).text).toMatch(/:\naz$/);
});

test('a drip, a page and a robots.txt that would take minutes are stopped, and the server goes on', async () => {
  const slowRules = `User-agent: *\n${`Disallow: /${'*a'.repeat(2000)}b\n`.repeat(1000)}`;
  const network = await startNetwork({ '/deep': page('text/html', `${'<div>x'.repeat(700_000)}`) });
  const hostile = await startNetwork({ '/robots.txt': page('text/plain', slowRules) });
  const { client, fetch } = await fetchServer(['--timeout', '1']);
  const urls = [network.url('/drip'), network.url('/deep'), hostile.url(`/${'a'.repeat(12_000)}`)];
  expect(await Promise.all(urls.map((url) => fetch(url)))).toEqual(urls.map(() => refusal(/within 1 s/)));
  expect((await client.listTools()).tools).toHaveLength(1);
});

test('a PDF bomb is stopped by the memory limit, and the next PDF is read', { timeout: 600_000 }, async () => {
  const megabyte = deflateRawSync(Buffer.alloc(2 ** 20, ' '), { finishFlush: constants.Z_FULL_FLUSH });
  const inflating = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(4000).fill(megabyte)]);
  const network = await startNetwork({
    '/bomb': page('application/pdf', pdf(inflating, 2)),
    '/small': page('application/pdf', pdf('BT /F 12 Tf 50 700 Td (small) Tj ET')),
  });
  const { fetch } = await fetchServer();
  expect(await fetch(network.url('/bomb'))).toEqual(refusal(/too much memory/));
  expect((await fetch(network.url('/small'))).text).toMatch(/small$/);
});
