import { messageOf, UsageError } from '../base/errors.js';
import type { AuditOptions } from './options.js';
import { checkShard } from './shards.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Refuses wrong options before any server is started. */
export async function checkOptions({
  timeoutMs = 1,
  concurrency = 1,
  allowAddresses,
  proxyUrl,
  shard,
  probe,
  connect,
  read,
  write,
}: AuditOptions): Promise<void> {
  if (!(timeoutMs > 0 && timeoutMs <= LONGEST_TIMER_MS)) {
    throw new UsageError(`timeoutMs must be above 0 and at most ${LONGEST_TIMER_MS}`);
  }
  if (!(Number.isInteger(concurrency) && concurrency > 0))
    throw new UsageError('concurrency must be a whole number above 0');
  if (probe && connect === false) throw new UsageError('--probe starts servers, so it cannot go with --no-connect');
  if (shard) checkShard(shard);
  if (read || write) (await import('../sandbox/files/grants.js')).grantsByFlag({ read, write });
  try {
    if (allowAddresses) (await import('../guard/policy.js')).createPolicy({ allowAddresses });
    if (proxyUrl !== undefined) (await import('../guard/upstream-url.js')).parseUpstream(proxyUrl);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
