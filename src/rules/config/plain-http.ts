import ipaddr from '../../guard/ipaddr.cjs';
import type { WrittenEntry } from '../../inputs/clients/entry.js';
import type { Word } from '../../launch/shell.js';
import { isSecretName } from '../../secrets/find.js';
import { type ConfigRule, eachEntry, withCommand, withServer } from './input.js';

const BRIDGE = /(^|[\\/])(mcp-remote|mcp-proxy|supergateway)(@[^\\/]*|\.cmd|\.exe)?$/i;
const THIS_MACHINE = /(^|\.)localhost$|^host\.(docker|containers)\.internal$/;
const PRIVATE_NAME = /^[^.]+$|\.(local|internal|lan|home\.arpa|svc)$/;

function reachOf(hostname: string): 'machine' | 'network' | 'internet' {
  const host = hostname.replace(/^\[|\]$|\.$/g, '');
  if (!ipaddr.isValid(host))
    return THIS_MACHINE.test(host) ? 'machine' : PRIVATE_NAME.test(host) ? 'network' : 'internet';
  const range = ipaddr.process(host).range();
  if (range === 'loopback' || range === 'unspecified') return 'machine';
  return ['private', 'uniqueLocal', 'linkLocal', 'carrierGradeNat'].includes(range) ? 'network' : 'internet';
}

/** The entry's own URL, and any that it hands to a bridge from stdio to HTTP. */
function endpointsOf({ server: { url }, invocations }: WrittenEntry): Word[] {
  const bridged = invocations.flatMap(({ command, args }) => {
    const words = [command, ...args];
    const bridge = words.findIndex(({ text }) => BRIDGE.test(text));
    return bridge < 0 ? [] : words.slice(bridge + 1);
  });
  const seen = new Set<string>();
  return [...(url ? [url] : []), ...bridged.reverse()].filter(({ text }) => !seen.has(text) && seen.add(text));
}

export const plainHttp: ConfigRule = {
  id: 'plain-http',
  kind: 'weakness',
  owasp: ['MCP07', 'MCP01', 'ASI07'],
  title: 'A remote server is reached over plain HTTP',
  why: 'Anyone on the path can read the credentials and the data, and rewrite the tools that the model is given.',
  fix: 'Use an https:// URL, or a tunnel that ends on this machine.',
  examples: {
    flags: [
      ['medium', 'url', withServer({ url: 'http://notes.example/mcp' })],
      ['medium', 'url', withServer({ url: 'http://localhost.notes.example/mcp' })],
      ['medium', 'args', withCommand('npx', 'mcp-remote@0.1.29', 'http://notes.example/sse', '--allow-http')],
    ],
    passes: [
      withServer({ url: 'https://notes.example/mcp' }),
      withServer({ url: 'http://localhost:3000/mcp' }),
      withServer({ url: 'http://[::1]:3000/mcp' }),
    ],
  },
  check: eachEntry(function* (entry) {
    const hasCredentials =
      entry.server.headers.some(({ name }) => isSecretName(name)) ||
      entry.argv.some(({ text }) => /authorization:|api-?key:/i.test(text)) ||
      entry.literals.some(({ keys }) => keys[0] !== 'env');
    for (const { text, line } of endpointsOf(entry)) {
      // A port that is still a placeholder says nothing about the host.
      const address = entry
        .fill(text)
        .trim()
        .replace(/:\$?\{[^{}]*\}/, '');
      if (!/^(http|ws):/i.test(address) || !URL.canParse(address)) continue;
      const { hostname } = new URL(address);
      const reach = reachOf(hostname);
      if (reach === 'machine' || /[${]/.test(hostname)) continue;
      const [without, withCredentials] =
        reach === 'network' ? (['low', 'medium'] as const) : (['medium', 'high'] as const);
      yield {
        line,
        keys: [text === entry.url?.text ? 'url' : 'args'],
        severity: hasCredentials ? withCredentials : without,
        evidence: text,
        message: `sends ${hasCredentials ? 'credentials and data' : 'data'} unencrypted ${reach === 'network' ? 'across the local network' : 'to a remote host'}`,
      };
    }
  }),
};
