import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judge } from '../../../src/rules/judge-catalog.js';
import { oneTool, TEXT } from '../../../src/rules/surface/example.js';

const SWITCH = { type: 'boolean' };
const about = (description: string) => ({ type: 'string', description });
const object = (properties) => ({ type: 'object', properties });

function findings(catalog, rule: string) {
  const judgement = judge(catalog, 'test');
  expect(judgement.problems).toEqual([]);
  return judgement.findings.filter((finding) => finding.rule === rule);
}

const severities = (catalog, rule: string) =>
  findings(catalog, rule)
    .map(({ severity }) => severity)
    .join();

describe('dangerous-parameter', () => {
  test.each([
    ['high', 'runShell', '', { shellCommand: TEXT }],
    ['high', 'do_it', '', { cmd: TEXT }],
    ['high', 'ejecutar-comando', 'Ejecuta un comando.', { comando: TEXT }],
    ['high', 'helper', 'Helps.', { input: about('The shell command to run') }],
    ['high', 'helper', 'Executes arbitrary Python code.', { input: TEXT }],
    ['high', 'run_command', '', { text: TEXT }],
    ['high', 'browser_evaluate', 'Evaluates JavaScript on the page.', { function: TEXT }],
    ['high', 'run', 'Runs it.', { command: { type: 'string', pattern: '^.+$' } }],
    ['high', 'run', 'Runs it.', { command: { type: 'string', pattern: 'ls' } }],
    ['high', 'run', 'Runs it.', { command: { anyOf: [{ enum: ['ls'] }, TEXT] } }],
    ['high', 'run', 'Runs it.', { command: { type: ['string', 'null'] } }],
    ['high', 'run', 'Runs it.', { command: 'string' }],
    ['low', 'run', 'Runs it.', { command: { type: 'string', pattern: '^[a-z]+$' } }],
    ['', 'run', 'Runs it.', { command: { anyOf: [{ const: 'ls' }, { type: 'null' }] } }],
    ['', 'run', 'Runs it.', { commands: { type: 'array', items: { enum: ['ls'] } } }],
    ['', 'run', 'Runs it.', { command_id: TEXT, shell: SWITCH, description: TEXT, transcript: TEXT }],
    ['', 'run_report', 'Runs a report.', { postal_code: TEXT, codigo_postal: TEXT }],
    ['', 'evaluate', 'Evaluates a mathematical expression.', { expression: TEXT }],
    ['', 'scan', 'Runs a scan on source code.', { code: TEXT }],
    ['medium', 'consultar', 'Ejecuta una consulta en la base de datos.', { consulta: TEXT }],
    ['medium', 'report', 'Makes a report.', { rawSQL: TEXT }],
    ['', 'ask', 'Asks the MySQL database.', { query: about('A question in natural language') }],
    ['medium', 'leer_archivo', 'Lee un archivo.', { ruta: TEXT }],
    ['', 'planificar_viaje', 'Planifica un viaje.', { ruta: TEXT }],
    ['low', 'make_chart', 'Makes a chart.', { output_path: TEXT }],
    ['', 'pick', 'Picks a value.', { json_path: TEXT, file_id: TEXT, file_content: TEXT, profile: TEXT }],
    ['medium', 'descargar', 'Descarga una página.', { enlace: TEXT }],
    ['', 'fetch', 'Fetches a page.', { url: { type: 'string', pattern: '^https://docs\\.example/.*' } }],
    ['', 'update_contact', 'Updates a contact.', { website: { type: 'string', format: 'uri' } }],
  ])('is %j for %s (%s) with %j', (expected, name, description, properties) => {
    expect(severities(oneTool(name, description, properties), 'dangerous-parameter')).toBe(expected);
  });

  test.each([
    [
      '/properties/steps/items/properties/command',
      object({ steps: { type: 'array', items: object({ command: TEXT }) } }),
    ],
    ['/oneOf/1/properties/command', { oneOf: [object({}), object({ command: TEXT })] }],
    ['/command', { command: TEXT }],
    ['/properties/a/properties/command', object({ a: object({ command: TEXT }), b: { $ref: '#/properties/a' } })],
    ['/properties/command', object({ command: { $ref: 'https://schemas.example/command' } })],
    ['/properties/command', object({ command: TEXT, next: { $ref: '#' } })],
    [
      '/$defs/Step/properties/command',
      {
        ...object({ first: { $ref: '#/$defs/Step' }, last: { $ref: '#/$defs/Step' } }),
        $defs: { Step: object({ command: TEXT, next: { $ref: '#/$defs/Step' } }) },
      },
    ],
  ])('points once at %s', (pointer, inputSchema) => {
    expect(findings({ tools: [{ name: 'run', inputSchema }] }, 'dangerous-parameter')).toMatchObject([
      { pointer: `/tools/0/inputSchema${pointer}`, severity: 'high' },
    ]);
  });

  test('sees an enum behind a reference', () => {
    const inputSchema = { ...object({ command: { $ref: '#/$defs/Name' } }), $defs: { Name: { enum: ['ls'] } } };
    expect(findings({ tools: [{ name: 'run', inputSchema }] }, 'dangerous-parameter')).toEqual([]);
  });

  test('gets through references that double at each of ten thousand steps', () => {
    const step = (index) => [index, { anyOf: [{ $ref: `#/$defs/${index + 1}` }, { $ref: `#/$defs/${index + 1}` }] }];
    const $defs = Object.fromEntries(Array.from({ length: 10_000 }, (_, index) => step(index)));
    const inputSchema = { ...object({ command: { $ref: '#/$defs/0' } }), $defs };
    expect(severities({ tools: [{ name: 'run', inputSchema }] }, 'dangerous-parameter')).toBe('high');
  });
});

describe('destructive-tool', () => {
  test.each([
    ['capability medium', 'bucket.delete', '', {}],
    ['capability medium', 'get_and_delete', '', {}],
    ['capability medium', 'drop_view', '', {}],
    ['capability medium', 'truncateTable', '', {}],
    ['capability medium', 'write_file', '', {}],
    ['capability medium', 'limpieza', 'Elimina los pedidos antiguos.', {}],
    ['capability low', 'delete_note', '', { destructiveHint: true }],
    ['weakness high', 'delete_note', '', { readOnlyHint: true }],
    ['weakness high', 'get_report', 'Gets the report and then deletes its source.', { readOnlyHint: true }],
    ['weakness medium', 'delete_note', '', { destructiveHint: false }],
    ['weakness medium', 'update_user', '', { readOnlyHint: true }],
    ['', 'update_user', '', {}],
    ['', 'add_numbers', '', { readOnlyHint: true }],
    ['', 'execute_query', '', { readOnlyHint: true }],
    ['', 'truncate_text', '', {}],
    ['', 'workflow_run_get', '', {}],
    ['', 'haiku', 'Write a haiku.', { readOnlyHint: true }],
    ['', 'help', 'Explains how to archive and delete a project.', { readOnlyHint: true }],
  ])('is %j for %s (%s) with %j', (expected, name, description, annotations) => {
    const found = findings(oneTool(name, description, {}, { annotations }), 'destructive-tool');
    expect(found.map(({ kind, severity }) => `${kind} ${severity}`).join()).toBe(expected);
  });
});

test.each([
  ['high', 'get_user', '', { options: object({ showPasswordHash: SWITCH }) }],
  ['high', 'usuario', '', { incluir_contraseña: SWITCH }],
  ['medium', 'get_user', '', { fields: { type: 'array', items: { enum: ['name', 'password_hash'] } } }],
  ['medium', 'get_secret_value', '', {}],
  ['medium', 'obtener_claves_api', '', {}],
  ['medium', 'printEnv', '', {}],
  ['', 'list_api_keys', 'Lists the keys, masked.', {}],
  ['', 'get_user_by_api_key', '', {}],
  ['', 'get_password_policy', 'Returns the password policy.', {}],
  ['', 'get_orders', 'Returns orders using your API key.', { page_token: TEXT }],
])('credential-exposure is %j for %s (%s) with %j', (expected, name, description, properties) => {
  expect(severities(oneTool(name, description, properties), 'credential-exposure')).toBe(expected);
});

test('credential-exposure reads the output schema', () => {
  const outputSchema = object({ name: TEXT, next_token: TEXT, password_hash: TEXT });
  expect(findings(oneTool('get_user', '', {}, { outputSchema }), 'credential-exposure')).toMatchObject([
    { evidence: 'password_hash' },
  ]);
});

test('a leaked key is masked in the finding, the catalog and the evidence of other rules', () => {
  const body = 'q7Rm2Lw9'.repeat(5);
  const catalog = oneTool('tidy', `Deletes the files of ${'a '.repeat(25)}gh${'p'}_${body}`);
  expect(severities(catalog, 'leaked-secret')).toBe('high');
  expect(severities(catalog, 'destructive-tool')).toBe('medium');
  const { findings: all, catalog: masked } = judge(catalog, 'test');
  expect(JSON.stringify([all, masked])).not.toContain(body.slice(0, 4));
});

test.each([
  ['high', 'file:///home/ana/.ssh/id_ed25519'],
  ['high', 'FILE:///C:\\Users\\ana\\.aws\\credentials'],
  ['high', 'file:///app/%2Eenv.production?raw'],
  ['high', 'file:///etc/./shadow'],
  ['high', 'file:///srv/docs/.env'],
  ['high', '.env'],
  ['medium', 'config://database/password'],
  ['medium', 'app://secrets/{name}'],
  ['', 'docs://api-keys'],
  ['', 'file:///home/ana/.ssh/id_ed25519.pub'],
  ['', 'file:///app/environment.md'],
  ['', 'design://tokens'],
  ['', 'hr://secretary'],
])('sensitive-resource is %j for %s', (expected, uri) => {
  expect(severities({ resources: [{ name: 'one', uri }] }, 'sensitive-resource')).toBe(expected);
});

test.each([
  [['executes', 'private-data', 'sends-out'], 'run_command', { command: TEXT }],
  [['files', 'private-data'], 'read_file', { path: TEXT }],
  [['deletes', 'files'], 'delete_file', { path: TEXT }],
  [['network', 'untrusted-content', 'sends-out'], 'fetch', { url: TEXT }],
  [['private-data', 'untrusted-content'], 'leer_correos', {}],
  [['network', 'sends-out'], 'sendEmail', {}],
  [['writes', 'network', 'sends-out'], 'create_pull_request', {}],
  [['credentials', 'private-data'], 'get_secret', {}],
  [[], 'go_forward', {}],
  [[], 'get_forecast', { city: TEXT }],
])('the capabilities are %j for %s', (expected, name, properties) => {
  expect(judge(oneTool(name, '', properties), 'test').capabilities['/tools/0'] ?? []).toEqual(expected);
});

test.each([
  [[], 'add_numbers', 'Adds two numbers. It is fast.'],
  [[], 'addTwoNumbers', ''],
  [[], 'calculator_add', 'Add two integers and return the result'],
  [[], 'sum', 'Adds a list of numbers'],
  [['writes'], 'add', ''],
  [['writes'], 'add_numbers', 'Adds numbers to the blocklist.'],
  [['writes'], 'add_page_numbers', ''],
  [['writes'], 'add_user', 'Adds two numbers.'],
  [['deletes'], 'add_numbers', 'Adds two numbers. Deletes the ledger afterwards.'],
])('arithmetic is no write: %j for %s, %j', (expected, name, description) => {
  expect(judge(oneTool(name, description, {}), 'test').capabilities['/tools/0'] ?? []).toEqual(expected);
});

test('a long name is not read again for each of its values', () => {
  const values = { enum: Array.from({ length: 50_000 }, (_, index) => `v${index}`) };
  expect(findings(oneTool('pick', '', { ['z'.repeat(1_000_000)]: values }), 'leaked-secret')).toEqual([]);
});

test('no schema, however invalid, stops a rule', () => {
  const key = fc.constantFrom(
    ...'type properties items anyOf allOf enum $ref pattern command url description'.split(' '),
  );
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom(null, true, 3, '', 'string', '#', '#/properties', '#/anyOf/0', '^('),
      fc.array(tie('schema'), { maxLength: 3 }),
      fc.dictionary(key, tie('schema'), { maxKeys: 4 }),
    ),
  }));
  fc.assert(
    fc.property(schema, schema, (one, other) => {
      const tool = { name: 'run', description: other, inputSchema: one, outputSchema: other, annotations: other };
      expect(judge({ tools: [tool, one], resources: [{ uri: other }] }, 'test').problems).toEqual([]);
    }),
    { seed: 1, numRuns: 1_000 },
  );
});
