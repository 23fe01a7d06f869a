import { readConfig } from '../../../src/inputs/clients/read.js';

export const TOKEN = `ghp_${'k3Zq'.repeat(9)}`;

export function read(file: string, content, options = {}) {
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
  return readConfig(file, text, { env: {}, home: '/home/ana', ...options });
}

/** One entry, read from a project's config, with its findings. */
export function one(entry, { file = '/project/.mcp.json', ...options } = {}) {
  const config = read(file, { mcpServers: { notes: entry } }, options);
  return { ...config.servers[0], findings: config.findings[0] };
}
