import { existsSync, readFileSync, readlinkSync } from 'node:fs';

/** The kernel's tables for one network namespace, as /proc/PID/net gives them. */
export interface NetworkTables {
  dev: string;
  route: string;
  ipv6Route: string;
}

/** Some kernels put these in every new namespace, down and tied to nothing. */
const IDLE_TUNNELS = /^(tunl|gre|gretap|erspan|ip_vti|ip6_vti|sit|ip6tnl|ip6gre)0$/;

const rows = (table: string): string[][] =>
  table
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => line.trim().split(/[\s:]+/));

/** Names a way out of a namespace, if its tables show one. */
export function wayOutIn({ dev, route, ipv6Route }: NetworkTables): string | undefined {
  const devices = rows(dev).slice(2);
  if (!devices.some(([name]) => name === 'lo')) return 'its interfaces could not be read';
  const device = devices.find(([name = '']) => name !== 'lo' && !IDLE_TUNNELS.test(name));
  if (device) return `it has the interface ${device[0]}`;
  const routed = [
    ...rows(route)
      .slice(1)
      .map((row) => row[0]),
    ...rows(ipv6Route).map((row) => row.at(-1)),
  ].find((name) => name !== 'lo');
  return routed && `it has a route through ${routed}`;
}

export const namespaceOf = (pid: number | 'self', kind: 'net' | 'mnt'): string =>
  readlinkSync(`/proc/${pid}/ns/${kind}`);

/** Looks at a process's namespace from outside. It sends nothing. */
export function wayOutOf(pid: number): string | undefined {
  if (namespaceOf(pid, 'net') === namespaceOf('self', 'net')) return "it is this machine's own network";
  const read = (name: string): string => readFileSync(`/proc/${pid}/net/${name}`, 'utf8');
  const hasIpv6 = existsSync(`/proc/${pid}/net/ipv6_route`);
  return wayOutIn({ dev: read('dev'), route: read('route'), ipv6Route: hasIpv6 ? read('ipv6_route') : '' });
}
