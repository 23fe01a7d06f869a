import { Hono } from 'hono';
import { z } from 'zod';
import { addWaiver } from '../audit/add-waiver.js';
import { readConfigFile } from '../audit/config-file.js';
import { settle } from '../audit/merge.js';
import { attacksAgainstPinning, pinServers } from '../audit/pin.js';
import { UsageError } from '../base/errors.js';
import { allFindings } from '../model/summary.js';
import type { History } from './history/history.js';
import type { Session } from './protocol.js';
import { bodyOf } from './request-body.js';

const waiveSchema = z.object({ fingerprint: z.string(), reason: z.string(), expires: z.string().optional() });

/** Waiving a finding and pinning a server, from a report in the history. */
export function decisionRoutes(history: History, { config, lock }: Session['project']): Hono {
  return new Hono()
    .post('/:id/waive', async (context) => {
      const id = context.req.param('id');
      const waiver = await bodyOf(context, waiveSchema);
      const report = structuredClone((await history.open(id)).report);
      const finding = allFindings(report).find(({ fingerprint }) => fingerprint === waiver.fingerprint);
      if (!finding) throw new UsageError('this report has no such finding');
      await addWaiver(config.path, waiver);
      const saved = await readConfigFile(config);
      const waivers = saved.waivers.filter(({ fingerprint }) => fingerprint === waiver.fingerprint);
      await history.replace(id, settle(report, { ...saved, waivers }));
      return context.json({ isApplied: finding.waived !== undefined });
    })
    .post('/:id/pin', async (context) => {
      const { position } = await bodyOf(context, z.object({ position: z.int() }));
      const server = (await history.open(context.req.param('id'))).report.servers[position];
      if (!server) throw new UsageError('this report has no such server');
      if ((await pinServers(lock, [server])).length > 0) return context.json({});
      const cause =
        attacksAgainstPinning(server).length > 0
          ? 'it has an attack at high or worse. Remove the attack, or waive it if it is a false alarm'
          : 'only a server that an audit has read whole can be';
      throw new UsageError(`it was not pinned: ${cause}`);
    });
}
