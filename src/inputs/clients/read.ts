import type { Finding } from '../../model/report.js';
// biome-ignore lint/style/noRestrictedImports: still to be turned around
import { judgeConfig } from '../../rules/config/index.js';
import type { ClientConfig } from './entry.js';
import { type ParseOptions, parseConfig } from './parse.js';

export { loadTarget } from './load.js';

export function readConfig(
  file: string,
  text: string,
  options: ParseOptions,
): (ClientConfig & { findings: Finding[][]; fileFindings: Finding[] }) | undefined {
  const config = parseConfig(file, text, options);
  if (!config) return undefined;
  const { byServer, findings, problems } = judgeConfig(config);
  if (problems.length > 0) throw new Error(problems.join('; '));
  return { ...config, findings: byServer, fileFindings: findings };
}
