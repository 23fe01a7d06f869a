import { createHash } from 'node:crypto';
import { UsageError } from '../base/errors.js';
import type { Shard } from '../model/report.js';
import { serverId } from '../model/server-id.js';
import type { Plan } from './plan.js';
import type { Subject } from './subject.js';

export type ShardChoice = Pick<Shard, 'index' | 'count'>;

const MOST_SHARDS = 10_000;

export function checkShard({ index, count }: ShardChoice): void {
  if ([index, count].every(Number.isInteger) && index >= 0 && index < count && count <= MOST_SHARDS) return;
  throw new UsageError('a shard is I/N, where I counts from 0 and is below N, such as 0/4. N is at most 10,000');
}

/** Unlike the id, it holds no folder of this machine. A server that several configs name falls to one shard. */
function hashOf({ identity: { source, name, transport } }: Subject): string {
  return serverId(source, transport === 'file' ? name : '');
}

/**
 * One shard's part of a plan, and each of its subjects' position in the whole. Every shard makes the whole plan, so
 * they need no coordinator. What is about no subject falls to the first.
 */
export function splitPlan(
  plan: Plan,
  { index, count }: ShardChoice,
): { plan: Plan; hash: string; positions: number[] } {
  const hashes = plan.subjects.map(hashOf);
  const isOwn = hashes.map((hash) => Number.parseInt(hash.slice(0, 12), 16) % count === index);
  const subjects = plan.subjects.filter((_, position) => isOwn[position]);
  return {
    plan: { ...plan, subjects, ...(index > 0 && { files: [], findings: [], notices: [] }) },
    hash: createHash('sha256').update(hashes.join()).digest('hex').slice(0, 16),
    positions: isOwn.flatMap((own, position) => (own ? position : [])),
  };
}
