import path from 'node:path';
import type { ClientConfig } from '../../inputs/clients/entry.js';
import { parseConfig } from '../../inputs/clients/parse.js';
import { createMask, type Mask } from '../../secrets/mask.js';
import type { RuleGroup } from '../rule.js';
import { type OutcomeByServer, runRulesAcross } from '../run.js';
import { autoApproval } from './auto-approval.js';
import { broadMount } from './broad-mount.js';
import { downloadAndRun } from './download-and-run.js';
import { duplicateServer } from './duplicate-server.js';
import type { ConfigRule } from './input.js';
import { literalSecret } from './literal-secret.js';
import { plainHttp } from './plain-http.js';
import { privilegedContainer } from './privileged-container.js';
import { startupVariable } from './startup-variable.js';
import { unpinnedPackage } from './unpinned-package.js';

const RULES: ConfigRule[] = [
  literalSecret,
  plainHttp,
  unpinnedPackage,
  downloadAndRun,
  startupVariable,
  privilegedContainer,
  broadMount,
  autoApproval,
  duplicateServer,
];

/** An entry's findings repeat the same few strings, and masking one takes a pass for each secret. */
function cached(mask: Mask): Mask {
  const masked = new Map<string, string>();
  return (text) => {
    if (!masked.has(text)) masked.set(text, mask(text));
    return masked.get(text) ?? '';
  };
}

/** `byServer` is in the order of `config.servers`, and `findings` are about the file as a whole. */
export function judgeConfig(config: ClientConfig): OutcomeByServer {
  const subjects = config.servers.map(({ name, secrets }) => ({ name, mask: cached(createMask(secrets)) }));
  const whole = { name: `${config.client} ${path.basename(config.file)}` };
  const outcome = runRulesAcross(RULES, { ...config, subjects }, whole, subjects);
  const unchecked = config.hooks
    .filter(({ isWhole }) => !isWhole)
    .map(({ line }) => `the hook at line ${line} is too long or wrapped too many times to be checked`);
  return { ...outcome, problems: [...outcome.problems, ...unchecked] };
}

export const configGroup: RuleGroup<object> = {
  title: 'Client configs',
  rules: RULES,
  judgeExample(example) {
    const options = { client: 'claude-code', env: {}, home: '/home/ana' };
    const config = parseConfig('/project/.mcp.json', JSON.stringify(example), options) as ClientConfig;
    const { byServer, findings, problems } = judgeConfig(config);
    const malformed = config.servers.flatMap(({ malformed, problem = '' }) => (malformed ? [problem] : []));
    return { findings: [...byServer.flat(), ...findings], problems: [...problems, ...malformed] };
  },
};
