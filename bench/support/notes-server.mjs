// A stdio server whose one tool answers each call with 2 kB of prose that it has not sent before.
import { createInterface } from 'node:readline';

const SUBJECTS = ['The harbour office', 'Our supplier', 'The night shift', 'A customer', 'The build', 'La cooperativa'];
const VERBS = ['confirmed', 'has not yet sent', 'asked us to review', 'will replace', 'could not find', 'never used'];
const OBJECTS = ['the invoice', 'a config file', 'the delivery address', 'the test results', 'two crates', 'the key'];
const ENDINGS = ['before Friday.', 'for the user guide.', 'at no cost.', 'again; please check it.', 'in the last run.'];

let state = 1;
function draw(count) {
  state = (state * 48271) % 2147483647;
  return state % count;
}
const pick = (words) => words[draw(words.length)];

function note() {
  let text = '';
  while (text.length < 2048) text += `${pick(SUBJECTS)} ${pick(VERBS)} ${pick(OBJECTS)} ${draw(1e6)} ${pick(ENDINGS)} `;
  return text;
}

const RESULTS = {
  initialize: () => ({
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'read_note', description: 'Reads the next note.', inputSchema: { type: 'object' } }],
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: note() }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: RESULTS[method]() }));
}
