// Node reads X.509 but cannot write it, and the one shape that we need is short (RFC 5280, section 4.1).
import { createHash, generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';
import ipaddr from '../../guard/ipaddr.cjs';

const DAY_MS = 86_400_000;

function der(tag: number, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const hex = (digits: string): Buffer => Buffer.from(digits, 'hex');
const sequence = (...parts: Uint8Array[]): Buffer => der(0x30, ...parts);
const oid = (digits: string): Buffer => der(0x06, hex(digits));
const TRUE = der(0x01, hex('ff'));
const VERSION_3 = der(0xa0, der(0x02, hex('02')));
const ECDSA_WITH_SHA256 = sequence(oid('2a8648ce3d040302'));

const commonName = (name: string): Buffer => sequence(der(0x31, sequence(oid('550403'), der(0x0c, Buffer.from(name)))));
const utcTime = (time: number): Buffer =>
  der(0x17, Buffer.from(new Date(time).toISOString().replace(/^\d\d|[-:T]|\.\d+/g, '')));
const spkiOf = (key: KeyObject): Buffer => key.export({ type: 'spki', format: 'der' });
const idOf = (key: KeyObject): Buffer => createHash('sha256').update(spkiOf(key)).digest().subarray(0, 20);

const extension = (id: string, value: Buffer): Buffer => sequence(oid(id), der(0x04, value));
const IS_AUTHORITY = sequence(oid('551d13'), TRUE, der(0x04, sequence(TRUE)));
const SIGNS_CERTIFICATES = sequence(oid('551d0f'), TRUE, der(0x04, der(0x03, hex('0204'))));
const FOR_SERVERS = extension('551d25', sequence(oid('2b06010505070301')));

function alternativeName(host: string): Buffer {
  return ipaddr.isValid(host) ? der(0x87, Buffer.from(ipaddr.parse(host).toByteArray())) : der(0x82, Buffer.from(host));
}

/** A certificate authority whose key never leaves this process. */
export interface Authority {
  /** Its certificate, as PEM. */
  certificate: string;
  contextFor(hosts: string[]): SecureContext;
}

export function createAuthority(): Authority {
  const own = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const site = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const issuer = commonName('Atalaya throwaway test authority');
  const key = site.privateKey.export({ type: 'pkcs8', format: 'pem' });

  function issue(subject: Buffer, publicKey: KeyObject, extensions: Buffer[]): string {
    const serial = der(0x02, hex('01'), randomBytes(15));
    const validity = sequence(utcTime(Date.now() - DAY_MS), utcTime(Date.now() + DAY_MS));
    // Python 3.13 refuses a chain without these two.
    const ids = [
      extension('551d0e', der(0x04, idOf(publicKey))),
      extension('551d23', sequence(der(0x80, idOf(own.publicKey)))),
    ];
    const fields = [VERSION_3, serial, ECDSA_WITH_SHA256, issuer, validity, subject, spkiOf(publicKey)];
    const body = sequence(...fields, der(0xa3, sequence(...extensions, ...ids)));
    const signature = der(0x03, hex('00'), sign('sha256', body, own.privateKey));
    return new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature)).toString();
  }

  return {
    certificate: issue(issuer, own.publicKey, [IS_AUTHORITY, SIGNS_CERTIFICATES]),
    contextFor(hosts) {
      const names = extension('551d11', sequence(...hosts.map(alternativeName)));
      const cert = issue(commonName('Atalaya test host'), site.publicKey, [names, FOR_SERVERS]);
      return createSecureContext({ key, cert });
    },
  };
}
