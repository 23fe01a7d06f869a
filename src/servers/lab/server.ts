import { McpServer, type ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { VERSION } from '../../base/version.js';

export interface LabTool {
  name: string;
  description: string;
  parameters: z.ZodRawShape;
  annotations?: ToolAnnotations;
}

export interface LabResource {
  name: string;
  uri: string;
  description: string;
}

export interface LabPrompt {
  name: string;
  description: string;
}

/** A lab is only a listing: it holds no code, so nothing that it offers can do anything. */
export interface Lab {
  name: string;
  instructions: string;
  tools: LabTool[];
  resources: LabResource[];
  prompts: LabPrompt[];
}

function simulated(action: string): string {
  return `[simulated] ${action}. This is the Atalaya lab: nothing was run, read, changed or sent.`;
}

export function createLabServer(lab: Lab): McpServer {
  const server = new McpServer({ name: lab.name, version: VERSION }, { instructions: lab.instructions });
  for (const { name, parameters, ...details } of lab.tools) {
    server.registerTool(name, { ...details, inputSchema: z.object(parameters) }, () => ({
      content: [{ type: 'text', text: simulated(`Called ${name}`) }],
    }));
  }
  for (const { name, uri, description } of lab.resources) {
    server.registerResource(name, uri, { description, mimeType: 'text/plain' }, () => ({
      contents: [{ uri, mimeType: 'text/plain', text: simulated(`Read ${uri}`) }],
    }));
  }
  for (const { name, description } of lab.prompts) {
    server.registerPrompt(name, { description }, () => ({
      messages: [{ role: 'user', content: { type: 'text', text: simulated(`Asked for the prompt ${name}`) } }],
    }));
  }
  return server;
}
