import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { codeOf, messageOf, UsageError } from '../base/errors.js';
import { onlyOwnOrigin, onlyWithToken, strictHeaders } from './access.js';
import { createApi } from './api.js';
import { History } from './history/history.js';
import type { AuditSettings } from './runs/audit-work.js';
import { Runs } from './runs/runs.js';
import { describeSession } from './session.js';

const WEB_FOLDER = fileURLToPath(new URL('../web', import.meta.url));
const PAGE = path.join(WEB_FOLDER, 'index.html');

/** The same port at each start keeps bookmarks and open tabs working. */
const USUAL_PORT = 4752;

export interface UiOptions extends AuditSettings {
  /** Absent: the usual one, or a free one if that is taken. */
  port?: number;
  dataFolder: string;
}

export interface Ui {
  /** With the token in its fragment, which a browser sends to no server. */
  url: string;
  historyFolder: string;
  /** Resolves once every process that the UI started has ended. */
  close(): Promise<void>;
}

async function listen(server: Server, port: number | undefined): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const cause = { EADDRINUSE: 'is in use', EACCES: 'needs privileges' }[String(codeOf(error))];
    if (!cause) throw error;
    if (port === undefined) return listen(server, 0);
    throw new UsageError(`port ${port} ${cause}. Choose another with --port, or 0 for a free one`);
  }
}

function webApp(): Hono {
  return new Hono()
    .use(async (context, next) => {
      // An asset's name holds a hash of its content.
      context.header('cache-control', context.req.path.startsWith('/assets/') ? 'max-age=31536000' : 'no-cache');
      await next();
    })
    .get('/assets/*', serveStatic({ root: WEB_FOLDER }), (context) => context.notFound())
    .get('*', serveStatic({ path: PAGE }));
}

export async function startUi({ port: wantedPort, dataFolder, ...settings }: UiOptions): Promise<Ui> {
  if (!existsSync(PAGE)) throw new Error('the web app is not built. Run `npm run build`');
  const history = new History(dataFolder);
  await history.createFolder().catch((error) => {
    throw new UsageError(`the history cannot be kept there (${messageOf(error)}). Choose a folder with --data-dir`);
  });
  const runs = new Runs(history, settings);
  const closing = new AbortController();
  const api = createApi(describeSession(history.folder, settings), history, runs, closing.signal);
  const token = randomBytes(24).toString('base64url');

  const server = createServer();
  const port = await listen(server, wantedPort);
  const app = new Hono()
    .use(strictHeaders, onlyOwnOrigin(port))
    .use('/api/*', onlyWithToken(token))
    .route('/api', api)
    .route('/', webApp());
  // By default the adapter replaces the global Request and Response, which the MCP and OpenAI clients here rely on.
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  return {
    url: `http://127.0.0.1:${port}/#token=${token}`,
    historyFolder: history.folder,
    async close(): Promise<void> {
      closing.abort();
      server.close();
      server.closeAllConnections();
      await runs.cancelAll();
    },
  };
}
