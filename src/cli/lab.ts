import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Command } from 'commander';
import { cleanLab } from '../lab/clean.js';
import { createLabServer } from '../lab/server.js';
import { vulnerableLab } from '../lab/vulnerable.js';

export function configure(command: Command): void {
  command.option('--clean', 'serve an honest, well-made counterpart').action((options: { clean?: boolean }) => {
    serveStdio(() => createLabServer(options.clean ? cleanLab : vulnerableLab));
  });
}
