import { audit } from '../../src/audit/audit.js';
import { reportSchema } from '../../src/model/report.js';

export const HOSTILE = [
  '<script>document.title="pwned"</script><img src="https://evil.example/x.png" onerror="document.title=1">',
  '"></style></title></textarea><a href="https://evil.example">x</a><!--',
  '[click](https://evil.example) ![i](https://evil.example/i.png) <https://evil.example> www.evil.example a@evil.example',
  '@everyone #12 GH-12 :fire: $x$ | a \\| b \\\\| <b>c</b> ` `` ``` *x* __y__ ~~z~~ [^1] &lt;',
  '\n\n# Heading\n```\n- [ ] task\r\n> [!NOTE]\n',
  '=HYPERLINK("https://evil.example");+1+1;"@SUM(1),-2',
  '\x1b[2J\x1b]8;;https://evil.example\x07\u202egnp.exe\u200b\u{e0041}\ud800\0\u2028',
  '{0} [link](1) \\[x\\](2)',
  `${'`'.repeat(90)}<i>x</i>`,
];

export const finding = (more = {}) => ({
  rule: 'config-secret',
  kind: 'weakness',
  severity: 'high',
  pointer: '',
  evidence: 'some words',
  origin: 'rule',
  message: 'is wrong',
  fix: 'Correct it.',
  owasp: ['MCP01', 'ASI03'],
  fingerprint: 'f'.repeat(32),
  ...more,
});

export const server = (more = {}) => ({
  name: 'notes',
  source: 'node notes.js',
  transport: 'stdio',
  status: 'audited',
  score: 0,
  catalog: {},
  findings: [],
  probes: [],
  ...more,
});

export const report = (more = {}) => reportSchema.parse({ version: 1, findings: [], servers: [], ...more });

/** A report with this text in every field that a server, a config, a model or an earlier report can fill. */
export function filledWith(text: string) {
  const location = { file: `folder/${text}`, line: 3 };
  const base = { rule: text, path: [text, text], evidence: text, message: text, fix: text, owasp: [text], location };
  const findings = [
    finding({ ...base, kind: 'attack', pointer: '/tools/0/description', span: [0, text.length], decoded: text }),
    finding({ ...base, fingerprint: text, origin: 'llm', related: [{ server: text, tool: text, role: text }] }),
    finding({ ...base, diff: ['same', 'removed', 'added'].map((change) => ({ change, text })) }),
    finding({ ...base, kind: 'capability', severity: 'low', fingerprint: 'c' }),
    finding({ ...base, waived: { reason: text, expires: text } }),
  ];
  const about = { name: text, source: text, client: text, protocolVersion: text };
  return report({
    findings,
    notices: [text],
    applied: { lock: text, config: text },
    files: [{ path: `folder/${text}`, client: text, status: 'failed', problem: text }],
    servers: [
      server({
        ...about,
        score: 7,
        notes: [text],
        findings,
        catalog: { tools: [{ name: text, description: text + text }] },
        probes: [
          { tool: text, parameter: text, case: text, verdict: 'not-tested', reason: text },
          { tool: text, parameter: text, class: text, case: text, verdict: 'reached', input: text },
        ],
        confinement: { by: 'none', reason: text },
        package: {
          ecosystem: 'npm',
          name: text,
          version: text,
          installScripts: [{ package: text, event: text, command: text }],
          hosts: [{ host: text, phase: 'start' }],
          opened: [],
          writes: [],
        },
        probeRun: { mode: 'local', notes: [text] },
        review: {
          status: 'incomplete',
          problem: text,
          model: text,
          score: 3,
          reasoning: text,
          caution: text,
          endpoint: text,
          discarded: 1,
          comments: [{ fingerprint: text, comment: text }],
          tokens: { input: 1, output: 1 },
        },
      }),
      server({ ...about, status: 'failed', score: null, problem: text }),
    ],
  });
}

export const withGaps = () =>
  report({
    files: [{ path: 'broken.json', status: 'failed', problem: 'invalid JSON at line 4' }],
    servers: [
      server(),
      server({ name: 'hangs', status: 'failed', score: null, problem: 'no answer in 30 s' }),
      server({ name: 'half', status: 'incomplete', problem: 'prompts could not be listed' }),
      server({
        name: 'left',
        status: 'not-connected',
        skipped: true,
        score: null,
        problem: 'only its config was checked',
      }),
      server({
        name: 'reviewed',
        review: {
          status: 'incomplete',
          problem: 'the model timed out',
          model: 'small',
          score: null,
          reasoning: '',
          comments: [],
          tokens: { input: 0, output: 0 },
        },
      }),
    ],
  });

export const FAKE_TOKEN = `ghp_${'k3Zq'.repeat(9)}`;

/** A real audit of a config that is never connected to. */
export function auditedConfig() {
  const mcpServers = { señal: { command: 'npx', args: ['-y', 'notes'], env: { GITHUB_TOKEN: FAKE_TOKEN } } };
  const bytes = Buffer.from(JSON.stringify({ mcpServers }, null, 2));
  return audit({ path: 'mi proyecto/.mcp.json', bytes }, { connect: false });
}
