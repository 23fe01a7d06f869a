import { parseConfig } from '../../../src/inputs/clients/parse.js';
import { judgeConfig } from '../../../src/rules/config/index.js';

export const TOKEN = `ghp_${'k3Zq'.repeat(9)}`;

export function read(file: string, content, options = {}) {
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
  const config = parseConfig(file, text, { env: {}, home: '/home/ana', ...options });
  if (!config) return undefined;
  const { byServer, findings, problems } = judgeConfig(config);
  if (problems.length > 0) throw new Error(problems.join('; '));
  return { client: config.client, servers: config.servers, findings: byServer, fileFindings: findings };
}

/** One entry, read from a project's config, with its findings. */
export function one(entry, { file = '/project/.mcp.json', ...options } = {}) {
  const config = read(file, { mcpServers: { notes: entry } }, options);
  return { ...config.servers[0], findings: config.findings[0] };
}
