import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classifyAddress } from '../../src/guard/index.js';
import { createPolicy } from '../../src/guard/policy.js';

// Pure functions only: nothing in this file can open a socket.

test.for([
  ['unspecified', '0.0.0.0 0.9.9.9 ::'],
  ['loopback', '127.0.0.1 127.255.0.3 ::1 [::1] 64:ff9b::127.0.0.1'],
  ['private', '10.0.0.1 172.16.0.0 172.31.255.255 192.168.7.7 fc00:: fdff::1 2606:4700::5efe:10.0.0.1'],
  ['shared', '100.64.0.0 100.127.255.255'],
  ['link-local', '169.254.169.254 fe80::1 fe80::1%eth0 2002:a9fe:a9fe::'],
  ['site-local', 'fec0::9'],
  ['cloud-platform', '168.63.129.16'],
  ['multicast', '224.0.0.1 239.1.1.1 ff0e::5'],
  ['broadcast', '255.255.255.255'],
  ['documentation', '192.0.2.5 198.51.100.5 203.0.113.5 2001:db8::5 3fff::5'],
  ['benchmarking', '198.18.0.0 198.19.255.255 2001:2::1'],
  ['reserved', '192.0.0.8 192.88.99.2 240.0.0.1 100::1 2001::1 5f00::1'],
  ['public', '9.255.255.255 11.0.0.0 172.32.0.0 100.128.0.0 168.63.129.17 2001:200:: 2a00::1 64:ff9b::11.0.0.1'],
])('%s addresses', ([range, addresses]) => {
  for (const address of addresses.split(' ')) {
    expect(classifyAddress(address), address).toEqual({ allowed: range === 'public', range });
  }
});

test.for([
  ...['', ' ', 'a.example', '11.0.0.1 ', '11.0.0.1\n', '11.0.0.1:80', '11.0.0.1/8', 'x@11.0.0.1', '11.0.0.256'],
  ...['11.0.0.1.5', '[11.0.0.1]', '[2a00::1', '[2a00::1]:80', '2a00::1::2', '2a00::1%eth0', undefined, null, 184549377],
])('%j is not allowed', (text) => {
  expect(classifyAddress(text)).toEqual({ allowed: false, range: 'invalid' });
});

const firstOctet = fc.oneof(fc.constantFrom(10, 100, 127, 169, 172, 192, 198, 224), fc.integer({ min: 1, max: 255 }));
const octet = fc.oneof(fc.constantFrom(0, 16, 18, 64, 168, 254), fc.nat(255));

test('every spelling of an IPv4 address gets one verdict', () => {
  const verdicts = new Set();
  fc.assert(
    fc.property(firstOctet, octet, octet, octet, (a, b, c, d) => {
      const dotted = `${a}.${b}.${c}.${d}`;
      const number = a * 2 ** 24 + b * 2 ** 16 + c * 256 + d;
      const groups = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
      const spellings = [
        ...[`${number}`, `0x${number.toString(16)}`, `0${number.toString(8)}`, `${dotted}.`],
        ...[`${a}.${number % 2 ** 24}`, `0X${a.toString(16)}.0${b.toString(8)}.${c * 256 + d}`],
        dotted.replaceAll('.', '。').replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit))),
        ...['::ffff:', '::', '::ffff:0:', '64:ff9b::'].flatMap((prefix) => [prefix + dotted, `[${prefix}${groups}]`]),
        ...[`0:0:0:0:0:FFFF:${groups.toUpperCase()}`, `2002:${groups}::1`],
      ];
      const verdict = classifyAddress(dotted);
      verdicts.add(verdict.allowed);
      for (const spelling of spellings) expect(classifyAddress(spelling), spelling).toEqual(verdict);
    }),
    { seed: 3, numRuns: 500 },
  );
  expect(verdicts.size).toBe(2);
});

test('every spelling of an IPv6 address gets one verdict', () => {
  const group = fc.oneof(fc.constantFrom(0, 0, 1, 0xffff, 0x2001, 0x2002, 0xfe80, 0xfd00), fc.nat(0xffff));
  fc.assert(
    fc.property(fc.array(group, { minLength: 8, maxLength: 8 }), (groups) => {
      const hex = groups.map((value) => value.toString(16));
      const tail = groups.slice(6).flatMap((value) => [value >> 8, value & 255]);
      const verdict = classifyAddress(hex.join(':'));
      expect(verdict.range).not.toBe('invalid');
      expect(classifyAddress(hex.map((value) => value.toUpperCase().padStart(4, '0')).join(':'))).toEqual(verdict);
      expect(classifyAddress(new URL(`http://[${hex.join(':')}]`).hostname)).toEqual(verdict);
      expect(classifyAddress(`${hex.slice(0, 6).join(':')}:${tail.join('.')}`)).toEqual(verdict);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test.for([
  ['10.1.2.0/24', '10.1.2.255 ::ffff:10.1.2.3', '10.1.3.0 127.0.0.1'],
  [' 10.1.2.3 ', '10.1.2.3', '10.1.2.4'],
  ['::ffff:10.1.2.0/120', '10.1.2.9', '10.1.3.9'],
  ['[fd00::5]', 'FD00:0::5', 'fd00::6 fd00::5%eth0'],
  ['0.0.0.0/0', '10.0.0.1', '::1 fd00::1'],
  ['::/0', 'fd00::1', '10.0.0.1 ::ffff:10.0.0.1'],
])('the exception %s covers only itself', ([exception, inside, outside]) => {
  const { checkAddress } = createPolicy({ allowAddresses: [exception] });
  for (const address of inside.split(' ')) expect(checkAddress(address).allowed, address).toBe(true);
  for (const address of outside.split(' ')) expect(checkAddress(address).allowed, address).toBe(false);
});

test.for(['10/8', '10.0.0.0/33', '10.0.0.0/', '010.0.0.1', 'localhost', '', '::ffff:0:0/8', '10.0.0.1:80'])(
  'the exception %j is an error',
  (exception) => {
    expect(() => createPolicy({ allowAddresses: [exception] })).toThrow(/not an address or a range/);
  },
);
