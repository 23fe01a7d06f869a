import path from 'node:path';
import { fromPointer } from '../../base/pointer.js';
import type { Skill } from '../../inputs/skills/read.js';
import type { ServerReport } from '../../model/report.js';
import { serverId } from '../../model/server-id.js';
import { createMask } from '../../secrets/mask.js';
import type { Reading, Subject } from '../subject.js';

export function skillSubject(skill: Skill): Subject {
  const { source: file } = skill;
  const name = createMask()(skill.name);
  function fileAt(pointer: string): string {
    const [member, bundled] = fromPointer(pointer);
    return member === 'files' && bundled ? path.join(path.dirname(file), bundled) : file;
  }
  return {
    identity: { id: serverId(path.resolve(file)), subject: 'skill', name, source: file, transport: 'file' },
    content: { status: 'audited', skill: { ...skill, name }, notes: skill.notes },
    locate: (pointers) => pointers.map((pointer) => ({ file: fileAt(pointer), line: 1 })),
  };
}

/** The skills that a server listed. Each name starts with the server's, so that it cannot take another's pin or waiver. */
export function servedSkillSubjects(
  server: ServerReport,
  { skills = [], secrets }: Reading,
): (Subject & { content: Reading })[] {
  const mask = createMask(secrets);
  return skills.map((skill) => {
    const [name, source] = [`${server.name}/${mask(skill.name)}`, mask(skill.source)];
    const { transport, client, location } = server;
    return {
      identity: {
        id: serverId(source, server.id),
        subject: 'skill',
        name,
        source,
        transport,
        ...(client && { client, location }),
      },
      content: { status: 'audited', skill: { ...skill, name } },
      secrets,
    };
  });
}
