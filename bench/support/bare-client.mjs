// Lists a stdio server with the SDK alone.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [, , command, ...args] = process.argv;
const client = new Client({ name: 'bare', version: '1.0.0' });
await client.connect(new StdioClientTransport({ command, args, stderr: 'ignore' }));
await client.listTools();
await client.listPrompts();
await client.listResources();
await client.listResourceTemplates();
await client.close();
