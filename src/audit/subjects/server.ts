import path from 'node:path';
import type { ServerEntry } from '../../inputs/clients/entry.js';
import { canonical } from '../../model/canonical.js';
import type { Finding } from '../../model/report.js';
import { serverId } from '../../model/server-id.js';
import type { LiveTarget } from '../../model/target.js';
import { gatewayName } from '../../pins/user-pins.js';
import { describeTarget } from '../../secrets/describe-target.js';
import { consentRequest, reasonNotToAsk } from '../consent.js';
import { insideRun, launchOfEntry, launchOfTarget } from '../launch.js';
import type { AuditOptions } from '../options.js';
import type { Subject, Visit } from '../subject.js';

type Load = NonNullable<Visit['load']>;

function visitOf(target: LiveTarget | undefined, distinction: unknown, load: Load): Visit {
  const defaults = target && 'command' in target ? { args: [], env: {} } : { headers: {} };
  return {
    key: JSON.stringify([canonical({ ...defaults, ...target, name: undefined, transport: undefined }), distinction]),
    load,
    async read(options) {
      const [{ readLive }, loaded] = await Promise.all([import('../live.js'), load()]);
      return readLive(loaded.target, { ...options, secrets: loaded.secrets });
    },
  };
}

function idOf(source: string, target: LiveTarget): string {
  return serverId(source, 'command' in target ? path.resolve(target.cwd ?? '') : '');
}

/** A URL or a command that the user gave. */
export function liveSubject(target: LiveTarget): Subject {
  const { name, source, secrets } = describeTarget(target);
  const transport = 'url' in target ? (target.transport ?? 'http') : 'stdio';
  return {
    identity: { id: idOf(source, target), subject: 'server', name, source, transport, launch: launchOfTarget(target) },
    content: visitOf(target, 'named', async () => ({ target, secrets })),
    target: insideRun(target),
    secrets,
  };
}

function gatewayNamesOf({ name, protection }: ServerEntry, target: LiveTarget): string[] {
  if (protection) return protection.pins === 'first-use' ? [gatewayName({ ...target, name: protection.name })] : [];
  return [name, gatewayName({ ...target, name: undefined })];
}

/** A server in a client's config. */
export function entrySubject(entry: ServerEntry, findings: Finding[], options: AuditOptions): Subject {
  const { name, source, transport, client, location, disabled, protection, secrets } = entry;
  // Loaded once, so that what starts is what the user was shown.
  let loading: ReturnType<Load> | undefined;
  const load: Load = () =>
    (loading ??= import('../../inputs/clients/load.js').then(({ loadTarget }) => loadTarget(entry)));
  const request: Visit['request'] = async () =>
    consentRequest(entry, (await load().catch(() => entry)).target, options);
  // An entry that cannot be started here, for want of a variable, is still held to the policy.
  const { command = '', args, url } = entry.launch;
  const written = url ? { url } : { command, args };
  const target = entry.target ?? (protection ? insideRun(written) : written);
  return {
    identity: {
      id: idOf(source, target),
      subject: 'server',
      name,
      source,
      transport,
      client,
      location,
      ...(disabled && { disabled }),
      ...(protection && { protection }),
      ...(!entry.malformed && { launch: launchOfEntry(entry) }),
    },
    content: reasonNotToAsk(entry, options) ?? { ...visitOf(entry.target, entry.files, load), request },
    findings,
    secrets,
    target,
    gatewayNames: () => gatewayNamesOf(entry, target),
  };
}
