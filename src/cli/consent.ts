import type { ConsentRequest, ProbeRequest } from '../audit/options.js';
import { reveal } from '../base/reveal.js';
import { describeConfinement } from '../model/sandbox.js';
import { type ProbeFlags, probeSettings } from './probe-flags.js';
import type { ProgressDisplay } from './progress.js';
import { canAsk, confirm } from './terminal.js';

export function askConsent(request: ConsentRequest, signal: AbortSignal): Promise<boolean> {
  const { name, client, location, transport, source, cwd, variables, values, files, headers, confinement, installs } =
    request;
  const settings = Object.entries(values).map((pair) => pair.join('='));
  const facts = {
    [installs ? 'package' : transport === 'stdio' ? 'command' : 'URL']: source,
    folder: cwd,
    variables: [...variables.filter((variable) => !Object.hasOwn(values, variable)), ...settings].join(', '),
    files: files.join(', '),
    headers: headers.join(', '),
  };
  const lines = [
    location ? `${name} (${client ? `${client}, ` : ''}${location.file}:${location.line})` : name,
    ...Object.entries(facts).flatMap(([label, value]) => (value ? `  ${label.padEnd(9)}  ${value}` : [])),
    ...(confinement ? [`  ${describeConfinement(confinement)}`] : []),
  ];
  process.stderr.write(`\n${lines.map(reveal).join('\n')}\n`);
  if (installs) return confirm('Install and start it in the sandbox?', signal);
  return confirm(transport === 'stdio' ? 'Start it?' : 'Contact it?', signal);
}

/** Consent to start a server is not consent to call its tools, so the probe asks again, with its plan. */
export function probeRequest(
  probe: ProbeFlags,
  flags: { yes?: boolean },
  progress: ProgressDisplay,
  signal: AbortSignal,
): ProbeRequest {
  async function ask(plan: string[]): Promise<boolean> {
    process.stderr.write(`${plan.join('\n')}\n`);
    return canAsk() && confirm('Call these tools?', signal);
  }
  return {
    ...probeSettings(probe),
    confirmCalls: flags.yes ? undefined : (plan) => progress.whilePaused(() => ask(plan)),
    onProgress: (server) => progress.update({ ...server, phase: 'probing' }),
  };
}
