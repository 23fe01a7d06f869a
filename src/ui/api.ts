import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { messageOf, UsageError } from '../base/errors.js';
import { FORMATS, renderReport } from '../formats/render.js';
import { previewReview } from '../review/preview.js';
import { decisionRoutes } from './decision-routes.js';
import { compareReports } from './history/compare.js';
import { DamagedError, type History, NoSuchAuditError } from './history/history.js';
import { configRoutes } from './protection/config-routes.js';
import { gatewayRoutes } from './protection/gateway-routes.js';
import type { Comparison, Session } from './protocol.js';
import { bodyOf, checked } from './request-body.js';
import { answerSchema, runRequestSchema } from './runs/request.js';
import type { Run } from './runs/run.js';
import type { Runs } from './runs/runs.js';
import { setupOf } from './runs/setup.js';

function historyRoutes(history: History): Hono {
  return new Hono()
    .get('/', async (context) => context.json(await history.list()))
    .get('/:id', async (context) => {
      const id = context.req.param('id');
      const body = history.openUnparsed(id) ?? JSON.stringify(await history.open(id));
      return context.body(body, 200, { 'content-type': 'application/json' });
    })
    .delete('/:id', async (context) => {
      await history.remove(context.req.param('id'));
      return context.json({});
    })
    .get('/:id/export/:format', async (context) => {
      const { format } = checked(z.object({ format: z.enum(FORMATS) }), context.req.param());
      // An export is the file that the CLI would write.
      const { startedWith: _, ...report } = (await history.open(context.req.param('id'))).report;
      const headers = { 'content-type': 'application/octet-stream', 'content-disposition': 'attachment' };
      return context.body(await renderReport(report, format), 200, headers);
    })
    .get('/:id/setup', async (context) => {
      const { report } = await history.open(context.req.param('id'));
      return context.json(setupOf(report, report.servers[Number(context.req.query('server'))]));
    })
    .get('/:id/review-preview/:server', async (context) => {
      const server = (await history.open(context.req.param('id'))).report.servers[Number(context.req.param('server'))];
      return context.json(server ? previewReview(server) : []);
    })
    .get('/:id/compare/:later', async (context) => {
      const [before, after] = [
        await history.open(context.req.param('id')),
        await history.open(context.req.param('later')),
      ];
      const servers = compareReports(before.report, after.report);
      return context.json<object>({ before: before.summary, after: after.summary, servers } satisfies Comparison);
    });
}

function runRoutes(runs: Runs): Hono {
  function find(id: string): Run {
    const run = runs.get(id);
    if (!run) throw new HTTPException(404, { message: 'this run is over. If it finished, it is in the history' });
    return run;
  }
  return new Hono()
    .get('/', (context) => context.json(runs.underWay))
    .post('/', async (context) => context.json(runs.start(await bodyOf(context, runRequestSchema)).view, 201))
    .get('/:id', async (context) => {
      const run = find(context.req.param('id'));
      await run.changedSince(Number(context.req.query('after')), context.req.raw.signal);
      return context.json(run.view);
    })
    .post('/:id/answer', async (context) => {
      const run = find(context.req.param('id'));
      const { revision, chosen } = await bodyOf(context, answerSchema);
      if (!run.answer(revision, chosen)) throw new HTTPException(409, { message: 'that question is no longer open' });
      return context.json(run.view);
    })
    .post('/:id/cancel', async (context) => {
      const run = find(context.req.param('id'));
      await run.cancel();
      return context.json(run.view);
    });
}

export function createApi(session: Session, history: History, runs: Runs, closing: AbortSignal): Hono {
  return new Hono()
    .get('/session', (context) => context.json(session))
    .route('/audits', historyRoutes(history))
    .route('/audits', decisionRoutes(history, session.project))
    .route('/protection', gatewayRoutes())
    .route('/protection', configRoutes(closing))
    .route('/runs', runRoutes(runs))
    .all('*', (context) => context.json({ problem: 'there is no such route' }, 404))
    .onError((error, context) => {
      const problem = { problem: messageOf(error) };
      if (error instanceof HTTPException) return context.json(problem, error.status);
      if (error instanceof NoSuchAuditError) return context.json(problem, 404);
      if (error instanceof DamagedError) return context.json(problem, 422);
      return context.json(problem, error instanceof UsageError ? 400 : 500);
    });
}
