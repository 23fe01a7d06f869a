import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The default leaves out .cts.
  oxc: { include: /\.[cm]?tsx?$/ },
  test: {
    include: ['test/**/*.test.ts'],
    // Tests start real processes and a browser, often on two busy cores.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
