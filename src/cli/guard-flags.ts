import type { Command } from 'commander';
import { messageOf, UsageError } from '../base/errors.js';
import { createPolicy, type PolicyOptions } from '../guard/policy.js';
import { parseUpstream } from '../guard/upstream-url.js';

/** What commander collects for the flags below. */
export interface GuardFlags {
  allowHost?: string[];
  denyHost?: string[];
  allowAddress?: string[];
  proxyUrl?: string;
}

export type GuardFlagOptions = PolicyOptions & { proxyUrl?: string };

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',')];
}

/** `--allow-address` and `--proxy-url` alone, for commands that have no host lists. */
export function addNetworkFlags(command: Command): Command {
  return command
    .option('--allow-address <range>', 'allow an address or CIDR range that is not public (repeatable)', collect)
    .option('--proxy-url <url>', "connect through a company's HTTP proxy");
}

export function addGuardFlags(command: Command): Command {
  command
    .option('--allow-host <host>', 'allow only these hosts: docs.example.com, *.example.org (repeatable)', collect)
    .option('--deny-host <host>', 'refuse these hosts, even when allowed (repeatable)', collect);
  return addNetworkFlags(command);
}

function check(flag: string, parse: () => unknown): void {
  try {
    parse();
  } catch (error) {
    throw new UsageError(`${flag}: ${messageOf(error)}`);
  }
}

/** Options for `createGuard`, `createPolicy` and `startProxy`. A bad value is a UsageError that names its flag. */
export function guardOptions({ allowHost, denyHost, allowAddress, proxyUrl }: GuardFlags): GuardFlagOptions {
  check('--allow-host', () => createPolicy({ allowHosts: allowHost }));
  check('--deny-host', () => createPolicy({ denyHosts: denyHost }));
  check('--allow-address', () => createPolicy({ allowAddresses: allowAddress }));
  if (proxyUrl !== undefined) check('--proxy-url', () => parseUpstream(proxyUrl));
  return { allowHosts: allowHost, denyHosts: denyHost, allowAddresses: allowAddress, proxyUrl };
}

/** A commander parser for a flag that takes a whole number. */
export function wholeNumber(flag: string, least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new UsageError(`${flag} takes a whole number from ${least} to ${most}, not ${JSON.stringify(value)}`);
  };
}

const LONGEST_WAIT_SECONDS = 86_400;

/** A commander parser for a flag that takes a duration. */
export function seconds(flag: string): (value: string) => number {
  return (value) => {
    if (Number(value) > 0 && Number(value) <= LONGEST_WAIT_SECONDS) return Number(value);
    throw new UsageError(
      `${flag} takes seconds, above 0 and up to ${LONGEST_WAIT_SECONDS}, not ${JSON.stringify(value)}`,
    );
  };
}
