#!/usr/bin/env node
import type { Command } from 'commander';
import { codeOf, messageOf, UsageError } from '../base/errors.js';
import { EXIT } from './exit.js';

interface CommandModule {
  /** `afterDashes` is the server's command line: all that follows `--`. */
  configure(command: Command, afterDashes: string[]): void;
}

const COMMANDS: Record<string, string> = {
  audit: 'find poisoned and dangerous tools in servers, packages, skills, saved catalogs and client configs',
  pin: 'record what servers list, so that an audit notices a change',
  merge: 'join the reports of a split audit',
  probe: 'prove SSRF, path traversal and command injection in a server on this machine',
  'fetch-server': 'serve a guarded MCP fetch tool',
  proxy: 'run a guarded egress proxy',
  run: 'stand between a client and a server: pins, screening, sandbox, network guard',
  protect: "put run before every server in this machine's client configs",
  approve: 'show what run holds back, and decide on it',
  ui: 'open the web UI',
  lab: 'serve a vulnerable server to practise on',
  rules: 'list the rules, or explain one',
};

async function main(argv: string[]): Promise<void> {
  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const own = argv.slice(0, dashes);
  const wanted = own[0] === 'help' ? own[1] : own[0];
  // The command loads before all else, because `run` starts sealing as it loads, and the rest fits into that wait.
  const loaded: CommandModule | undefined =
    wanted && Object.hasOwn(COMMANDS, wanted) ? await import(`./${wanted}.js`) : undefined;
  const [{ Command, CommanderError }, { VERSION }] = await Promise.all([
    import('commander'),
    import('../base/version.js'),
  ]);
  const program = new Command('atalaya')
    .description('Audit, probe and guard MCP servers.')
    .version(VERSION)
    .exitOverride();
  for (const [name, description] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    if (name === wanted) loaded?.configure(command, argv.slice(dashes + 1));
  }
  await program.parseAsync(own, { from: 'user' }).catch((error) => {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? EXIT.passed : EXIT.usage;
  });
}

// A reader that stops early, such as `head`, is no fault of ours.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  await main(process.argv.slice(2));
} catch (error) {
  const { reveal } = await import('../base/reveal.js');
  process.stderr.write(`atalaya: ${reveal(messageOf(error))}\n`);
  process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.incomplete;
}
