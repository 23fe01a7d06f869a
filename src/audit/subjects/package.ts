import { describePackage, specOf } from '../../inputs/packages/target.js';
import type { PackageTarget } from '../../model/package.js';
import { serverId } from '../../model/server-id.js';
import type { UrlTarget } from '../../model/target.js';
import { untouched } from '../consent.js';
import type { AuditOptions, ConsentRequest } from '../options.js';
import type { Subject, Visit } from '../subject.js';
import { liveSubject } from './server.js';

function withConsent(subject: Subject, options: AuditOptions, more: Partial<ConsentRequest>): Subject {
  if (options.connect === false)
    return { ...subject, content: untouched('it was only checked by name (--no-connect)') };
  const { name, source, location } = subject.identity;
  const request = {
    name,
    source,
    location,
    transport: 'stdio',
    variables: [],
    values: {},
    files: [],
    headers: [],
  } satisfies ConsentRequest;
  const visit = subject.content as Visit;
  return {
    ...subject,
    content: { ...visit, key: `offered ${visit.key}`, request: async () => ({ ...request, ...more }) },
  };
}

/** A package needs consent even when the user named it, because a mistyped name would run a stranger's code. */
export function packageSubject(target: PackageTarget, options: AuditOptions, file?: string): Subject {
  const { name, source, secrets, command } = describePackage(target);
  const id = serverId(specOf(target).file ?? source);
  const read: Visit['read'] = async (live) => (await import('../package.js')).readPackage(target, live);
  const subject: Subject = {
    identity: { id, subject: 'server', name, source, transport: 'stdio', ...(file && { location: { file, line: 1 } }) },
    content: { key: JSON.stringify({ ...target, name: undefined }), read },
    target: command,
    secrets,
  };
  const variables = Object.keys({ ...target.declared?.env, ...target.env });
  return withConsent(subject, options, { installs: true, variables });
}

/** A remote server that a server.json offers. */
export function remoteSubject(target: UrlTarget, options: AuditOptions, file: string): Subject {
  const subject = liveSubject(target);
  subject.identity.location = { file, line: 1 };
  return withConsent(subject, options, { transport: target.transport ?? 'http' });
}
