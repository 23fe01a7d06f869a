import { fileURLToPath } from 'node:url';

const PRELOAD = fileURLToPath(new URL('../../../dist/gateway/network/preload.cjs', import.meta.url));
const PROXY_VARIABLE = /^(https?|all|no)_proxy$/i;

/** The name of a variable that sends this environment's traffic through some proxy already. */
export function proxyVariableIn(env: NodeJS.ProcessEnv): string | undefined {
  return Object.keys(env).find((name) => /^(https?|all)_proxy$/i.test(name) && env[name]);
}

/** The same environment, pointed at our proxy for everything but the `direct` routes. */
export function proxiedEnvironment(env: NodeJS.ProcessEnv, proxyUrl: string, direct: string[]): NodeJS.ProcessEnv {
  const settings = { http_proxy: proxyUrl, https_proxy: proxyUrl, all_proxy: proxyUrl, no_proxy: direct.join(',') };
  return Object.fromEntries([
    ...Object.entries(env).filter(([name]) => !PROXY_VARIABLE.test(name)),
    // Programs disagree about the letter case.
    ...Object.entries(settings).flatMap(([name, value]) => [name, name.toUpperCase()].map((key) => [key, value])),
    ['NODE_OPTIONS', `--require ${JSON.stringify(PRELOAD)} ${env.NODE_OPTIONS ?? ''}`.trim()],
  ]);
}
