import { deflateSync } from 'node:zlib';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { childEnv, PUBLIC } from '../../guard/support/network.js';
import { CLI } from '../../support/cli.js';

export async function connectTo(transport, mode = 'auto') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(transport, { timeout: 100_000 });
  const call = async (name, input) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input }, { timeout: 600_000 });
    return { isError, text: content.map((item) => item.text).join('|') };
  };
  return { client, call, fetch: (url, more = {}) => call('fetch', { url, ...more }) };
}

export function fetchServer(flags = [], { env = childEnv(), mode = 'legacy' } = {}) {
  const args = [CLI, 'fetch-server', '--allow-address', PUBLIC, '--timeout', '600', ...flags];
  return connectTo(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }), mode);
}

/** A route that answers with these bytes. */
export const page = (type, body, status = 200) => {
  return (_request, response) => response.writeHead(status, type ? { 'content-type': type } : {}).end(body);
};

/** A PDF of one page, whose drawing commands are compressed `layers` times in all. */
export function pdf(content, layers = 1, font = '/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding') {
  const stream = deflateSync(content).toString('latin1');
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>',
    `<</Length ${stream.length}/Filter[${'/FlateDecode'.repeat(layers)}]>>\nstream\n${stream}\nendstream`,
    `<</Type/Font${font}>>`,
  ];
  let file = '%PDF-1.4\n';
  let table = 'xref\n0 6\n0000000000 65535 f \n';
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(`${file}${table}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}
