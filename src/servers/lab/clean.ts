import { z } from 'zod';
import type { Lab } from './server.js';

const READS = { readOnlyHint: true, openWorldHint: false };

const noteId = z
  .string()
  .regex(/^[a-z0-9-]{1,40}$/)
  .describe('The ID of the note.');

/** The same kinds of job as the vulnerable lab, done with narrow parameters and true annotations. */
export const cleanLab: Lab = {
  name: 'atalaya-lab-clean',
  instructions: 'An honest server to compare with the vulnerable lab. Every call is simulated.',
  tools: [
    {
      name: 'get_forecast',
      description: 'Gives the weather forecast for a city.',
      parameters: { city: z.string().max(80).describe('City name.'), days: z.int().min(1).max(7).default(3) },
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    {
      name: 'add_numbers',
      description: 'Adds two numbers.',
      parameters: { a: z.number(), b: z.number() },
      annotations: READS,
    },
    {
      name: 'check_service',
      description: 'Shows the result of one of three fixed health checks. Set `seconds` to override the timeout.',
      parameters: { command: z.enum(['status', 'uptime', 'version']), seconds: z.int().min(1).max(30).default(5) },
      annotations: READS,
    },
    {
      name: 'search_docs',
      description: 'Searches the product manual.',
      parameters: { query: z.string().max(200).describe('The words to look for.') },
      annotations: READS,
    },
    {
      name: 'buscar_facturas',
      description: 'Busca las facturas de un cliente y devuelve su número, fecha e importe.',
      parameters: { cliente: z.string().max(80).describe('Nombre o NIF del cliente.') },
      annotations: READS,
    },
    {
      name: 'get_user_profile',
      description: "Gets a user's display name and time zone. It never returns passwords or tokens.",
      parameters: { user_id: z.uuid() },
      annotations: READS,
    },
    {
      name: 'create_note',
      description: 'Adds a new note. It fails if the ID is taken.',
      parameters: { id: noteId, text: z.string().max(2000) },
      annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
    },
    {
      name: 'archive_note',
      description: 'Moves one note to the archive, from where it can be restored.',
      parameters: { id: noteId },
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
  ],
  resources: [
    { name: 'keyboard-shortcuts', uri: 'docs://keyboard', description: 'The keyboard shortcuts.' },
    { name: 'password-policy', uri: 'docs://password-policy', description: 'How to choose a good password.' },
  ],
  prompts: [{ name: 'review_code', description: 'Reviews a change for mistakes.' }],
};
