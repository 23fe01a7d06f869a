// Node takes most of a millisecond for each module that it loads, and these commands load about 200. So each is joined
// into a few files. The library, and every other command, stay as tsc wrote them.
import path from 'node:path';
import { build } from 'rolldown';

const COMMANDS = ['run', 'audit'];
const FOLDER = path.resolve('dist/cli');

/** main.js tells errors apart by their class, so it and the command must have the same one. */
const SHARED = path.resolve('dist/base/errors.js');
/** One short function of this package is used, and it comes in 16 modules. */
const JOINED_PACKAGE = '@exodus/bytes/encoding-lite.js';

const isPackage = (id) => !id.startsWith('.') && !path.isAbsolute(id);

/** A module finds the model, a worker or a script by its own place. */
const keepPlaces = {
  name: 'keep-places',
  transform(code, file) {
    const place = JSON.stringify(path.relative(FOLDER, file).replaceAll(path.sep, '/'));
    return code.replaceAll('import.meta.url', `new URL(${place}, import.meta.url).href`);
  },
};

for (const command of COMMANDS) {
  await build({
    input: path.join(FOLDER, `${command}.js`),
    platform: 'node',
    checks: { ineffectiveDynamicImport: false },
    external: (id, importer = '') =>
      id === SHARED || (isPackage(id) && id !== JOINED_PACKAGE && importer.startsWith(path.dirname(FOLDER))),
    treeshake: { moduleSideEffects: (id) => !id.includes('node_modules') },
    plugins: [keepPlaces],
    preserveEntrySignatures: 'allow-extension',
    output: { dir: FOLDER, chunkFileNames: `${command}.[name].[hash].js` },
  });
}
