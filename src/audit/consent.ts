import path from 'node:path';
import type { ServerEntry } from '../inputs/clients/entry.js';
import { changesWhatRuns } from '../launch/variables.js';
import type { Confinement } from '../model/sandbox.js';
import type { LiveTarget } from '../model/target.js';
import { maskStoredName } from '../secrets/describe-target.js';
import { createMask, maskJson } from '../secrets/mask.js';
import type { Config, Consent } from './config-file.js';
import type { AuditOptions, ConsentRequest } from './options.js';
import type { Reading } from './subject.js';

export function valuesThatChangeWhatRuns(env: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => changesWhatRuns(name)));
}

/** `target` has all that the server would be given, with what its `envFile` holds. */
export async function consentRequest(
  entry: ServerEntry,
  target: LiveTarget | undefined,
  options: AuditOptions,
): Promise<ConsentRequest> {
  const { name, client, location, transport, source, variables, files, headers, secrets } = entry;
  const started = target && 'command' in target ? target : undefined;
  const { cwd, env } = started ?? {};
  // It is only for a prompt, and takes a trial of the sandbox.
  const confinement =
    started &&
    typeof options.consent === 'function' &&
    (await (await import('../sandbox/index.js')).confinementOf(started, options));
  // A config must not hide an option or a path from the prompt by also declaring it as a password.
  const mask = createMask(secrets.filter((secret) => !/^-|[\s/\\]|\.\w{1,4}$/.test(secret)));
  const values = Object.entries(valuesThatChangeWhatRuns(env)).map(([variable, value]) => [variable, mask(value)]);
  return {
    name,
    client,
    location,
    transport,
    source,
    ...(cwd && { cwd }),
    variables,
    values: Object.fromEntries(values),
    files,
    headers,
    ...(confinement && { confinement: maskJson(confinement, mask) as Confinement }),
  };
}

/** What a stored consent for this command or URL leaves out. */
function uncovered(request: ConsentRequest, granted: Consent, configFile: string): string[] {
  const folders = ['.', path.dirname(configFile)].map((base) => path.resolve(base, granted.cwd));
  const isElsewhere =
    request.transport === 'stdio' && !request.installs && !folders.includes(path.resolve(request.cwd ?? ''));
  const variables = [...granted.variables, ...Object.keys(granted.values)];
  return [
    ...(isElsewhere ? [`the folder ${path.relative('.', request.cwd ?? '') || '.'} ("cwd")`] : []),
    ...Object.entries(request.values).flatMap(([name, value]) =>
      granted.values[name] === value ? [] : `${name}=${value} ("values")`,
    ),
    ...(['variables', 'files', 'headers'] as const).flatMap((list) =>
      request[list]
        .filter((name) => !(list === 'variables' ? variables : granted[list]).includes(name))
        .map((name) => `${name} ("${list}")`),
    ),
  ];
}

export function untouched(problem: string): Reading {
  return { status: 'not-connected', skipped: true, problem };
}

/** Why an entry is left alone without even asking, if it is. */
export function reasonNotToAsk(entry: ServerEntry, options: AuditOptions): Reading | undefined {
  if (entry.malformed) return { status: 'failed', problem: entry.problem };
  if (options.connect === false) return untouched('only its config was checked (--no-connect)');
  if (entry.disabled) return untouched('its config switches it off, so only that entry was checked');
  return entry.target ? undefined : { status: 'not-connected', problem: entry.problem };
}

/** Undefined when the user agrees. */
export async function refusalOf(
  request: ConsentRequest,
  { consent }: AuditOptions,
  config?: Config,
): Promise<Reading | undefined> {
  const [missing] = (config?.trusted ? config.consent : [])
    .filter(({ source }) => [source, maskStoredName(source)].includes(request.source))
    .map((granted) => uncovered(request, granted, config?.path ?? ''))
    .sort((a, b) => a.length - b.length);
  if (consent === true || missing?.length === 0 || (consent && (await consent(request)) === true)) return undefined;
  const verb = request.installs ? 'installed' : request.transport === 'stdio' ? 'started' : 'contacted';
  const stored = missing ? `, and the one in ${config?.path} does not cover ${missing.join(', ')}` : '';
  const advice = consent
    ? ''
    : `. Agree at a terminal or pass --yes${request.client ? '; --no-connect checks the config alone' : ''}`;
  return { status: 'not-connected', problem: `not ${verb}, because that needs your consent${stored}${advice}` };
}
