import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { messageOf, UsageError } from '../base/errors.js';
import { MAX_BYTES, TOO_LARGE } from '../base/limits.js';
import { FORMATS, renderReport } from '../formats/render.js';
import { compareReports } from './history/compare.js';
import { DamagedError, type History } from './history/history.js';
import type { Comparison, OpenedAudit, Session } from './protocol.js';
import { answerSchema, runRequestSchema } from './runs/request.js';
import type { Run } from './runs/run.js';
import type { Runs } from './runs/runs.js';

/** Files arrive in base64, a third larger than they are. */
const LARGEST_BODY = Math.ceil(MAX_BYTES * 1.34);
const NO_SUCH_AUDIT = 'this audit is not in the history. It may have been deleted';

function checked<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const { data, error } = schema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (issue) throw new UsageError(`${issue.path.join('.') || what} is wrong: ${issue.message}`);
  return data as T;
}

async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  const length = context.req.header('content-length');
  if (length === undefined) throw new HTTPException(411, { message: 'the request must state its length' });
  if (Number(length) > LARGEST_BODY) throw new HTTPException(413, { message: `the upload ${TOO_LARGE}` });
  const body = await context.req.json().catch((error) => {
    throw error instanceof SyntaxError ? new UsageError('the request is not JSON') : error;
  });
  return checked(schema, body, 'the request');
}

function historyRoutes(history: History): Hono {
  async function open(id: string): Promise<OpenedAudit> {
    const opened = await history.open(id);
    if (!opened) throw new HTTPException(404, { message: NO_SUCH_AUDIT });
    return opened;
  }
  return new Hono()
    .get('/', async (context) => context.json(await history.list()))
    .get('/:id', async (context) => {
      const id = context.req.param('id');
      const body = history.openUnparsed(id) ?? JSON.stringify(await open(id));
      return context.body(body, 200, { 'content-type': 'application/json' });
    })
    .delete('/:id', async (context) => {
      if (!(await history.remove(context.req.param('id')))) throw new HTTPException(404, { message: NO_SUCH_AUDIT });
      return context.json({});
    })
    .get('/:id/export/:format', async (context) => {
      const format = checked(z.enum(FORMATS), context.req.param('format'), 'the format');
      const { report } = await open(context.req.param('id'));
      const headers = { 'content-type': 'application/octet-stream', 'content-disposition': 'attachment' };
      return context.body(await renderReport(report, format), 200, headers);
    })
    .get('/:id/compare/:later', async (context) => {
      const [before, after] = [await open(context.req.param('id')), await open(context.req.param('later'))];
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

export function createApi(session: Session, history: History, runs: Runs): Hono {
  return new Hono()
    .get('/session', (context) => context.json(session))
    .route('/audits', historyRoutes(history))
    .route('/runs', runRoutes(runs))
    .all('*', (context) => context.json({ problem: 'there is no such route' }, 404))
    .onError((error, context) => {
      const problem = { problem: messageOf(error) };
      if (error instanceof HTTPException) return context.json(problem, error.status);
      if (error instanceof DamagedError) return context.json(problem, 422);
      return context.json(problem, error instanceof UsageError ? 400 : 500);
    });
}
