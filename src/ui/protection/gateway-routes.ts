import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { approve, type HeldForReview, keepOut, listHeld, switchTool, toolSwitches } from '../../gateway/approve.js';
import { recentLog } from '../../gateway/store/log.js';
import type { Activity } from '../protocol.js';
import { bodyOf } from '../request-body.js';

const LOG_LINES = 200;

const decisionSchema = z.object({ decision: z.enum(['approve', 'keep-out']) });
const switchSchema = z.object({ server: z.string(), tool: z.string(), isOn: z.boolean() });

/** By its digest, so that a decision is about exactly what the user was shown. */
async function findHeld(digest: string): Promise<HeldForReview> {
  const held = (await listHeld()).find((one) => one.digest === digest);
  if (held) return held;
  throw new HTTPException(404, { message: 'this is no longer held: it was decided elsewhere, or has changed again' });
}

async function activity(): Promise<Activity> {
  const [held, log] = await Promise.all([listHeld(), recentLog(LOG_LINES)]);
  return { held: held.map(({ catalog, findings, pinned, ...summary }) => summary), log };
}

/** What running gateways hold and log, and the user's decisions, which they pick up from the data folder. */
export function gatewayRoutes(): Hono {
  return new Hono()
    .get('/activity', async (context) => context.json(await activity()))
    .get('/held/:digest', async (context) => context.json<object>(await findHeld(context.req.param('digest'))))
    .post('/held/:digest', async (context) => {
      const { decision } = await bodyOf(context, decisionSchema);
      await (decision === 'approve' ? approve : keepOut)(await findHeld(context.req.param('digest')));
      return context.json({});
    })
    .get('/tools', async (context) => context.json(await toolSwitches(context.req.query('server') ?? '')))
    .post('/tools', async (context) => {
      const { server, tool, isOn } = await bodyOf(context, switchSchema);
      await switchTool(server, tool, isOn);
      return context.json({});
    });
}
