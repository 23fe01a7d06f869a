import { containerOf, mountsOf } from '../../launch/containers.js';
import { valuesOf } from '../../launch/wrappers.js';
import type { Severity } from '../../model/severity.js';
import { type ConfigRule, eachEntry, withCommand } from './input.js';

const OPENINGS: [flag: string, value: RegExp, severity: Severity, gives: string][] = [
  [
    '--cap-add',
    /\b(CAP_)?(ALL|SYS_ADMIN|SYS_MODULE|SYS_RAWIO|DAC_READ_SEARCH)\b/i,
    'high',
    'a capability that leads out of it',
  ],
  ['--pid', /^host$/, 'high', "the host's processes"],
  ['--device', /^\/dev\/(mem|[sv]d[a-z]|nvme)/, 'high', "the host's raw disk or memory"],
  [
    '--security-opt',
    /^(seccomp|apparmor|systempaths)[=:]unconfined$/,
    'medium',
    "a way round the kernel's restrictions",
  ],
  ['--ipc', /^host$/, 'low', "the host's shared memory"],
];

export const privilegedContainer: ConfigRule = {
  id: 'privileged-container',
  kind: 'weakness',
  owasp: ['MCP02', 'ASI03'],
  title: 'A container can take over its host',
  why: 'With these options the container confines nothing: a fault in the server is root on the machine.',
  fix: 'Remove the option, and grant only the folders and devices that the server needs.',
  examples: {
    flags: [
      ['high', 'args', withCommand('docker', 'run', '-i', '--privileged', 'example/notes:1.4.2')],
      ['high', 'args', withCommand('podman', 'run', '-i', '--cap-add=SYS_ADMIN', 'example/notes:1.4.2')],
      ['high', 'args', withCommand('docker', 'run', '-v', '/run/docker.sock:/docker.sock', 'example/notes:1.4.2')],
    ],
    passes: [
      withCommand('docker', 'run', '-i', '--cap-drop', 'ALL', 'example/notes:1.4.2'),
      withCommand('docker', 'run', '-i', 'example/notes:1.4.2', '--privileged'),
    ],
  },
  check: eachEntry(function* ({ invocations }) {
    const keys = ['args'];
    for (const container of invocations.flatMap((invocation) => containerOf(invocation) ?? [])) {
      for (const { text, line } of container.flags.filter((flag) => /^--privileged(=(true|1))?$/i.test(flag.text))) {
        yield { line, keys, severity: 'high', evidence: text, message: 'gives the container full control of the host' };
      }
      for (const [flag, value, severity, gives] of OPENINGS) {
        for (const { text, line } of valuesOf(container.flags, new RegExp(`^${flag}$`))) {
          if (!value.test(text)) continue;
          yield { line, keys, severity, evidence: `${flag} ${text}`, message: `gives the container ${gives}` };
        }
      }
      for (const { text, line, source } of mountsOf(container)) {
        if (!/((docker|podman|containerd)\.sock|docker_engine)$/.test(source)) continue;
        const message = "gives the container the engine's socket, with which it can start a privileged one";
        yield { line, keys, severity: 'high', evidence: text, message };
      }
    }
  }),
};
