import type { Command } from 'commander';
import { dataFolder } from '../base/data-folder.js';
import { reveal } from '../base/reveal.js';
import { addNetworkFlags, type GuardFlags, guardOptions, wholeNumber } from './guard-flags.js';

interface Flags extends GuardFlags {
  port?: number;
  open: boolean;
  dataDir?: string;
  config?: string;
  lock?: string;
  llmUrl?: string;
  llmModel?: string;
}

async function serve(flags: Flags): Promise<void> {
  const { allowAddresses, proxyUrl } = guardOptions(flags);
  const { startUi } = await import('../ui/server.js');
  const ui = await startUi({
    port: flags.port,
    dataFolder: flags.dataDir ?? dataFolder(),
    llm: { url: flags.llmUrl, model: flags.llmModel },
    allowAddresses: allowAddresses && [...allowAddresses],
    proxyUrl,
    project: { config: flags.config, lock: flags.lock },
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => void ui.close());
  process.stdout.write(`${ui.url}\n`);
  process.stderr.write(`The history is in ${reveal(ui.historyFolder)}. Ctrl-C stops the UI.\n`);
  // Where no browser opens, the user has the address above.
  if (flags.open) await (await import('open')).default(ui.url).catch(() => {});
}

export function configure(command: Command): void {
  command
    .option('--port <port>', 'on 127.0.0.1 (default: 4752, or a free one)', wholeNumber('--port', 0, 65_535))
    .option('--no-open', 'only print the address')
    .option('--data-dir <folder>', "where the history is kept (default: the user's data folder)")
    .option('--config <file>', 'apply these waivers and this policy, and save new waivers there')
    .option('--lock <file>', 'enforce this lock file, and save new pins there')
    .option('--llm-url <url>', "the OpenAI-compatible endpoint for the page's LLM review switch")
    .option('--llm-model <model>', 'its model, or Azure deployment');
  addNetworkFlags(command).action(serve);
}
