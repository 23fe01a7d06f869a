import { domainToASCII } from 'node:url';
import { UsageError } from '../base/errors.js';
import { startsElsewhere } from '../launch/shell.js';
import { type Description, describeTarget } from '../secrets/describe-target.js';
import type { ProbeTarget } from './plan.js';
import type { ProbeSettings } from './settings.js';

export const CONTAINER_RECIPE = 'docs/probe.md has recipes for a container and for GitHub Actions';

/** The URL parser has already rewritten every other spelling of these. */
export const isLoopbackHost = (host: string): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(host);

/** The secrets among `--args`, which are told as those among variables are. */
function secretsOf(value: unknown, name = ''): string[] {
  if (typeof value === 'string')
    return describeTarget({ command: 'tool', args: [`--${name}`, value], env: { [name]: value } }).secrets;
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => secretsOf(member, Array.isArray(value) ? name : key));
}

export function describeProbeTarget(target: ProbeTarget, { args, secrets = [] }: ProbeSettings = {}): Description {
  const known = [...secrets, ...secretsOf(args)];
  if (!('url' in target && 'command' in target)) return describeTarget(target, known);
  const { url, headers, transport, ...command } = target;
  const started = describeTarget(command, describeTarget(target, known).secrets);
  const served = describeTarget(target, started.secrets);
  return { ...served, source: `${served.source} -- ${started.source}` };
}

/** Refuses a server that is not on this machine. */
export function checkTarget(target: ProbeTarget): void {
  if ('url' in target) {
    const url = URL.canParse(target.url) ? new URL(target.url) : undefined;
    const { source } = describeTarget(target);
    if (!url || !/^https?:$/.test(url.protocol)) {
      throw new UsageError(`${source} is not an http or https URL. A command goes after --`);
    }
    if (!isLoopbackHost(url.hostname)) {
      throw new UsageError(
        `${source} is not on this machine. Only your own server can be probed: a command, or a loopback URL`,
      );
    }
    if ('command' in target && url.protocol !== 'http:') {
      throw new UsageError('a server that the probe starts must be given with an http URL');
    }
  }
  if (!('url' in target) && !('command' in target)) throw new UsageError('a probe needs a command or a loopback URL');
  const elsewhere = 'command' in target && startsElsewhere(target.command);
  if (elsewhere) throw new UsageError(`${elsewhere}. Run the probe there instead: ${CONTAINER_RECIPE}`);
}

export function publicHostOf({ publicHost }: ProbeSettings): string | undefined {
  if (publicHost === undefined) return undefined;
  const host = /[\s/\\?#@:]/.test(publicHost) ? '' : domainToASCII(publicHost).replace(/\.$/, '');
  if (!/^([\w-]{1,63}\.)+[a-z][\w-]{0,62}$/.test(host) || host.length > 253 || host.endsWith('.localhost')) {
    throw new UsageError(`--public-host takes a name such as docs.example.com, not ${JSON.stringify(publicHost)}`);
  }
  // The name resolves only to our own site, but no server is ever sent one that stands for a metadata service.
  if (/\.internal$|^metadata\./.test(host))
    throw new UsageError(`--public-host takes a public name, and ${host} is not one`);
  return host;
}
