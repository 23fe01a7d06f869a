import { diffLines } from 'diff';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { applyPlan, describeReach, planProtect, planUndo, surveyServers } from '../../gateway/protect/index.js';
import type { Outcome, Plan, Selection } from '../../gateway/protect/types.js';
import { plural } from '../../model/summary.js';
import type { MachineSurvey, ProtectOutcome, ProtectPlan, ProtectRequest } from '../protocol.js';
import { bodyOf } from '../request-body.js';
import { typedPath } from '../runs/targets.js';

const requestSchema = z.object({
  action: z.enum(['protect', 'undo']),
  config: z.string().optional(),
  only: z.array(z.string()).optional(),
});
const applySchema = requestSchema.extend({ digests: z.array(z.string()), check: z.boolean() });

function selectionOf({ config, only }: Omit<ProtectRequest, 'action'>): Selection {
  return { ...(config && { configs: [typedPath(config)] }), ...(only && { only }) };
}

function planFor(request: ProtectRequest): Promise<Plan> {
  return (request.action === 'undo' ? planUndo : planProtect)({ ...selectionOf(request), lookUpNames: true });
}

function forPage({ changes, skipped, problems }: Plan): ProtectPlan {
  const edits = changes.map(({ server, before, after, reach, digest }) => ({
    digest,
    name: server.name,
    place: `${server.file}:${server.line}`,
    diff: diffLines(`${before}\n`, `${after}\n`).map(({ added, removed, value }) => ({
      change: added ? ('added' as const) : removed ? ('removed' as const) : ('same' as const),
      text: value,
    })),
    reach: reach ? describeReach(reach) : [],
  }));
  return { edits, problems, skipped: skipped.map((one) => describeOutcome({ ...one, done: false }, 'protect')) };
}

function describeOutcome({ server, done, tools, reason }: Outcome, action: Plan['action']): ProtectOutcome {
  const listed = tools === undefined ? '' : `, and it lists ${plural(tools, 'tool')}`;
  const success =
    action === 'undo'
      ? 'it is as it was before'
      : `it is protected${listed}${reason ? `, but was not checked: ${reason}` : ''}`;
  return { name: server.name, done, words: done ? success : `left as it is: ${reason}` };
}

/** The servers in this machine's client configs, and `atalaya protect` for them. `signal` ends the servers under check. */
export function configRoutes(signal: AbortSignal): Hono {
  return new Hono()
    .get('/servers', async (context) => {
      const { servers, problems } = await surveyServers(selectionOf({ config: context.req.query('config') }));
      const described = servers.map(({ reach, ...server }) => ({
        ...server,
        reach: reach ? describeReach(reach) : [],
      }));
      return context.json({ servers: described, problems } satisfies MachineSurvey);
    })
    .post('/plan', async (context) =>
      context.json<object>(forPage(await planFor(await bodyOf(context, requestSchema)))),
    )
    .post('/apply', async (context) => {
      const { digests, check, ...request } = await bodyOf(context, applySchema);
      const plan = await planFor(request);
      // Only the edits that the user saw: a config that has changed since gives other digests.
      const changes = plan.changes.filter(({ digest }) => digests.includes(digest));
      if (changes.length < digests.length) {
        throw new HTTPException(409, {
          message: 'a config has changed since these edits were shown, so none was made. Close this and look again',
        });
      }
      const outcomes = await applyPlan({ ...plan, changes }, { check, signal });
      return context.json(outcomes.map((outcome) => describeOutcome(outcome, plan.action)));
    });
}
