import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';

const BUNDLED = [
  'react',
  'react-dom',
  'scheduler',
  '@fontsource-variable/ibm-plex-sans',
  '@fontsource-variable/newsreader',
  '@fontsource/ibm-plex-mono',
];

/** The licences of the bundled code and fonts must travel with them. */
function licences(): Plugin {
  const { resolve } = createRequire(import.meta.url);
  const textOf = (name: string): string =>
    `${name}\n\n${readFileSync(resolve(`${name}/package.json`).replace(/package\.json$/, 'LICENSE'), 'utf8')}`;
  return {
    name: 'licences',
    generateBundle(): void {
      this.emitFile({ type: 'asset', fileName: 'LICENSES.txt', source: BUNDLED.map(textOf).join('\n\n') });
    },
  };
}

export default defineConfig({
  root: fileURLToPath(new URL('.', import.meta.url)),
  plugins: [licences()],
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    // The CSP allows no data: URL.
    assetsInlineLimit: 0,
    // The first releases with light-dark(). A dark band inside a light page needs it left as it is.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
