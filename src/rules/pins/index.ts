import type { ServerReport } from '../../model/report.js';
import type { Lock } from '../../pins/file.js';
import type { Outcome, RuleGroup } from '../rule.js';
import { runRules } from '../run.js';
import { catalogChanged } from './catalog-changed.js';
import type { PinExample } from './input.js';
import { notPinned } from './not-pinned.js';

const RULES = [catalogChanged, notPinned];

export function judgePins(lock: Lock, server: ServerReport): Outcome {
  const namesakes = lock.servers.filter(({ name }) => name === server.name);
  const ownClient = namesakes.filter(({ client }) => client === server.client);
  const pins = ownClient.length > 0 ? ownClient : namesakes;
  return runRules(RULES, { server, pins }, { name: server.name, catalog: server.catalog });
}

export const pinGroup: RuleGroup<PinExample> = {
  title: 'Pins',
  rules: RULES,
  judgeExample({ pinned, now }) {
    const server = { name: 'example', status: 'audited', ...now } as const;
    return runRules(RULES, { server, pins: pinned ? [pinned] : [] }, server);
  },
};
