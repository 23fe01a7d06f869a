import { isIP } from 'node:net';
import { normalizeHost } from './hosts.js';
import ipaddr from './ipaddr.cjs';

export type AddressRange =
  | 'public'
  | 'unspecified'
  | 'loopback'
  | 'private'
  | 'shared'
  | 'link-local'
  | 'site-local'
  | 'cloud-platform'
  | 'multicast'
  | 'broadcast'
  | 'documentation'
  | 'benchmarking'
  | 'reserved'
  | 'invalid';

export interface AddressVerdict {
  allowed: boolean;
  range: AddressRange;
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Block = [Address, number];

// From IANA's special-purpose registries. The first match wins. The few anycast services inside 192.0.0.0/24 and
// 2001::/23 are refused with their blocks: they lead to the nearest router or relay, and serve no pages.
const RANGES = (
  [
    ['unspecified', '0.0.0.0/8', '::/128'],
    ['loopback', '127.0.0.0/8', '::1/128'],
    ['private', '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7', '64:ff9b:1::/48'],
    ['shared', '100.64.0.0/10'],
    ['link-local', '169.254.0.0/16', 'fe80::/10'],
    ['site-local', 'fec0::/10'],
    ['cloud-platform', '168.63.129.16/32'],
    ['multicast', '224.0.0.0/4', 'ff00::/8'],
    ['broadcast', '255.255.255.255/32'],
    ['documentation', '192.0.2.0/24', '198.51.100.0/24', '203.0.113.0/24', '2001:db8::/32', '3fff::/20'],
    ['benchmarking', '198.18.0.0/15', '2001:2::/48'],
    ['reserved', '192.0.0.0/24', '192.88.99.0/24', '240.0.0.0/4', '2001::/23'],
    ['public', '0.0.0.0/0', '2000::/3'],
  ] satisfies [AddressRange, ...string[]][]
).flatMap(([range, ...blocks]) => blocks.map((block) => ({ range, block: ipaddr.parseCIDR(block) })));

// Prefixes that an IPv4 address follows directly: IPv4-compatible, SIIT, NAT64 and 6to4.
const CARRIERS = ['::/96', '::ffff:0:0:0/96', '64:ff9b::/96', '2002::/16'].map((block) => ipaddr.parseCIDR(block));
const OWN_MEANING = ipaddr.parseCIDR('::/127');

function within(address: Address, [network, bits]: Block): boolean {
  return address.kind() === network.kind() && address.match(network, bits);
}

function ipv4At(address: Address, bit: number): Address {
  return new ipaddr.IPv4(address.toByteArray().slice(bit / 8, bit / 8 + 4));
}

function unwrap(address: Address): Address {
  const carrier = CARRIERS.find((block) => within(address, block));
  return carrier && !within(address, OWN_MEANING) ? ipv4At(address, carrier[1]) : address;
}

/** ISATAP puts an IPv4 address behind any prefix, so both parts have to be public. */
function isIsatap(address: Address): boolean {
  return address instanceof ipaddr.IPv6 && address.parts[5] === 0x5efe && ((address.parts[4] ?? 0) & ~0x300) === 0;
}

function rangeOf(address: Address): AddressRange {
  const range = RANGES.find(({ block }) => within(address, block))?.range ?? 'reserved';
  return range === 'public' && isIsatap(address) ? rangeOf(ipv4At(address, 96)) : range;
}

function judge(text: string, exceptions: readonly Block[]): AddressVerdict {
  // A zone names one of this machine's own links, so an address with one is never allowed.
  const unzoned = typeof text === 'string' && isIP(text) === 6 ? (text.split('%')[0] as string) : text;
  const canonical = normalizeHost(unzoned);
  if (!canonical || !isIP(canonical)) return { allowed: false, range: 'invalid' };
  const written = ipaddr.parse(canonical);
  const meant = unwrap(written);
  const range = rangeOf(meant);
  if (unzoned !== text) return { allowed: false, range: range === 'public' ? 'invalid' : range };
  const allowed = range === 'public' || exceptions.some((block) => within(meant, block) || within(written, block));
  return { allowed, range };
}

/** Judges an address in any spelling that a URL accepts. Pure; what does not parse is not allowed. */
export function classifyAddress(address: string): AddressVerdict {
  return judge(address, []);
}

// The metadata services of AWS and Google over IPv6, and of Alibaba, lie inside private ranges.
const METADATA = ['fd00:ec2::254', 'fd20:ce::254', '100.100.100.200'];

/** Where a user's own services live, and so an address that it is fair to offer a route to. */
export function isOwnNetwork(address: string): boolean {
  const isPrivate = ['loopback', 'private', 'shared', 'site-local', 'benchmarking'].includes(
    classifyAddress(address).range,
  );
  return isPrivate && !METADATA.includes(normalizeHost(address) ?? '');
}

function parseException(text: string): Block {
  const [, written = '', prefix] = /^\[?([^/[\]]*)\]?(?:\/(\d{1,3}))?$/.exec(text.trim()) ?? [];
  // Stricter than a URL, where the 10 of `10/8` would mean 0.0.0.10.
  const canonical = isIP(written) ? normalizeHost(written) : undefined;
  const width = isIP(written) === 4 ? 32 : 128;
  const hostBits = width - Number(prefix ?? width);
  const bits = (canonical && isIP(canonical) === 4 ? 32 : 128) - hostBits;
  if (!canonical || hostBits < 0 || bits < 0) {
    throw new TypeError(`${JSON.stringify(text)} is not an address or a range. Write 10.1.2.3 or 10.1.2.0/24`);
  }
  return [ipaddr.parse(canonical), bits];
}

/** `classifyAddress` with deliberate exceptions, which are addresses or CIDR ranges. */
export function addressClassifier(exceptions: readonly string[]): (address: string) => AddressVerdict {
  const blocks = exceptions.map(parseException);
  return (address) => judge(address, blocks);
}
