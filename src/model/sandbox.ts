/** What a server that we start may reach, beyond what it gets by default. */
export interface SandboxOptions {
  read?: string[] | undefined;
  write?: string[] | undefined;
  /** False starts it with all of the user's file access. */
  sandbox?: boolean | undefined;
}

/** What stands between a server and the user's files. */
export interface Confinement {
  by: 'bubblewrap' | 'engine' | 'none';
  /** Why not bubblewrap, and how to get it. */
  reason?: string | undefined;
  /** The paths that it sees besides the system, its installation and its own home. */
  read?: string[] | undefined;
  write?: string[] | undefined;
}

/** One sentence, for a consent prompt, a report or a log. */
export function describeConfinement({ by, reason, read = [], write = [] }: Confinement): string {
  if (by === 'engine') return `Files are confined by its engine, not by Atalaya: ${reason}.`;
  if (by === 'none') return `Files are not confined, so it can read and change all that you can: ${reason}.`;
  const grants = [
    ...(read.length > 0 ? [`read ${read.join(', ')}`] : []),
    ...(write.length > 0 ? [`change ${write.join(', ')}`] : []),
  ];
  return `Files are confined: ${grants.length > 0 ? `of yours, it can ${grants.join(' and ')}` : 'it sees none of yours'}.`;
}
