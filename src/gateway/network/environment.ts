import { fileURLToPath } from 'node:url';

const PRELOAD = fileURLToPath(new URL('../../../dist/gateway/network/preload.cjs', import.meta.url));
const PROXY_VARIABLE = /^(https?|all|no)_proxy$/i;

export interface ProxySettings {
  url: string;
  /** Hosts, or hosts with a port, that are reached without the proxy. */
  direct: string[];
  /** The server has a loopback of its own. */
  isSealed: boolean;
}

/** The name of a variable that sends this environment's traffic through some proxy already. */
export function proxyVariableIn(env: NodeJS.ProcessEnv): string | undefined {
  return Object.keys(env).find((name) => /^(https?|all)_proxy$/i.test(name) && env[name]);
}

/** The same environment, pointed at our proxy. */
export function proxiedEnvironment(
  env: NodeJS.ProcessEnv,
  { url, direct, isSealed }: ProxySettings,
): NodeJS.ProcessEnv {
  const settings = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: direct.join(',') };
  return Object.fromEntries([
    ...Object.entries(env).filter(([name]) => !PROXY_VARIABLE.test(name)),
    // Programs disagree about the letter case.
    ...Object.entries(settings).flatMap(([name, value]) => [name, name.toUpperCase()].map((key) => [key, value])),
    ['NODE_OPTIONS', `--require ${JSON.stringify(PRELOAD)} ${env.NODE_OPTIONS ?? ''}`.trim()],
    ['ATALAYA_RUN_PROXY', url],
    ['ATALAYA_SEALED', isSealed ? '1' : '0'],
  ]);
}
