import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

const OWN = ["'self'"];
const NONE = ["'none'"];

export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: OWN,
    styleSrc: OWN,
    fontSrc: OWN,
    imgSrc: OWN,
    connectSrc: OWN,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
  },
  strictTransportSecurity: false,
  xFrameOptions: 'DENY',
});

/** Any web page can reach loopback: directly, which shows in Origin, or by rebinding its own name, which shows in Host. */
export function onlyOwnOrigin(port: number): MiddlewareHandler {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  return async (context, next) => {
    const host = context.req.header('host')?.toLowerCase() ?? '';
    const origin = context.req.header('origin');
    if (!hosts.includes(host)) return context.json({ problem: `this page is served only as ${hosts[0]}` }, 403);
    if (origin !== undefined && origin !== `http://${host}`) {
      return context.json({ problem: 'requests from other sites are refused' }, 403);
    }
    return next();
  };
}

const digestOf = (text: string): Buffer => createHash('sha256').update(text).digest();

export function onlyWithToken(token: string): MiddlewareHandler {
  const expected = digestOf(`Bearer ${token}`);
  return async (context, next) => {
    context.header('cache-control', 'no-store');
    if (timingSafeEqual(digestOf(context.req.header('authorization') ?? ''), expected)) return next();
    context.header('www-authenticate', 'Bearer');
    return context.json({ problem: 'the token is missing or old. Open the link that `atalaya ui` printed' }, 401);
  };
}
