import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The default leaves out .cts.
  oxc: { include: /\.[cm]?tsx?$/ },
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/own-data-folder.ts'],
    // Most tests wait for a process, so one worker a core would leave the cores idle.
    maxWorkers: availableParallelism() + 1,
    // Tests start real processes and a browser, often on two busy cores.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
