import type { ServerEntry } from '../inputs/clients/entry.js';
import type { Config } from './config-file.js';
import type { AuditOptions, ConsentRequest } from './options.js';
import type { Reading } from './subject.js';

export function consentRequest(entry: ServerEntry): ConsentRequest {
  const { name, client, location, transport, source, variables, files, headers, target } = entry;
  const cwd = target && 'cwd' in target ? target.cwd : undefined;
  return { name, client, location, transport, source, ...(cwd && { cwd }), variables, files, headers };
}

/** A variable such as NODE_OPTIONS changes what a command does, so the consent covers only the ones that it names. */
function isInConfig(request: ConsentRequest, config: Config | undefined): boolean {
  return (config?.trusted ? config.consent : []).some(
    (granted) =>
      granted.source === request.source &&
      (['variables', 'files', 'headers'] as const).every((list) =>
        request[list].every((name) => granted[list].includes(name)),
      ),
  );
}

/** Why an entry is left alone without even asking, if it is. */
export function reasonNotToAsk(entry: ServerEntry, options: AuditOptions): Reading | undefined {
  const untouched = (problem: string): Reading => ({ status: 'not-connected', skipped: true, problem });
  if (entry.malformed) return { status: 'failed', problem: entry.problem };
  if (options.connect === false) return untouched('only its config was checked (--no-connect)');
  if (entry.disabled) return untouched('its config switches it off, so only that entry was checked');
  return entry.target ? undefined : { status: 'not-connected', problem: entry.problem };
}

/** Undefined when the user agrees. */
export async function refusalOf(
  request: ConsentRequest,
  options: AuditOptions,
  config?: Config,
): Promise<Reading | undefined> {
  const { consent } = options;
  if (consent === true || isInConfig(request, config) || (consent && (await consent(request)) === true))
    return undefined;
  const verb = request.transport === 'stdio' ? 'started' : 'contacted';
  const advice = consent ? '' : '. Agree at a terminal or pass --yes; --no-connect checks the config alone';
  return { status: 'not-connected', problem: `not ${verb}, because that needs your consent${advice}` };
}
