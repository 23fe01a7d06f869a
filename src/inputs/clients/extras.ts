import path from 'node:path';
import { clip } from '../../base/reveal.js';
import { createMask } from '../../secrets/mask.js';
import type { ClientConfig } from './entry.js';
import { hooksIn, scriptsOf } from './hooks.js';
import { type Manifest, partsOf } from './plugin-parts.js';
import { filesNamedBy, markdownPrompt, promptsIn } from './prompts.js';
import { frontMatterOf } from './syntax/front-matter.js';
import type { Node } from './syntax/node.js';

type Extras = Pick<ClientConfig, 'hooks' | 'prompts' | 'includes' | 'notices'>;

/** All that a config brings besides servers: commands that run by themselves, orders for a model, and more files. */
export function extrasOf(file: string, text: string, root: Node, manifests: Manifest[], hasServers: boolean): Extras {
  const isMarkdown = /\.md$/i.test(file);
  // In Markdown, the hooks of the front matter are judged with the rest of the text.
  const owners = isMarkdown ? [] : [...new Set([root, ...manifests.map(({ node }) => node)])];
  const hooks = owners.flatMap(hooksIn);
  const prompts = isMarkdown ? [markdownPrompt(text, hasServers)] : owners.flatMap(promptsIn);
  const parts = manifests.map((manifest) => ({ ...manifest, ...partsOf(manifest) }));

  const mask = createMask(hooks.flatMap(({ secrets }) => secrets));
  function notice(what: string, names: string[], owner = file): string[] {
    const list = [...new Set(names)].map((name) => clip(mask(name), 200)).join(', ');
    return list ? [`${owner}: ${what} not read: ${clip(list, 2_000)}`] : [];
  }
  const hasHooksAbove = isMarkdown && /^["']?hooks["']? *:/m.test(frontMatterOf(text));
  return {
    hooks,
    prompts,
    includes: parts.flatMap(({ files }) => files),
    notices: [
      ...notice('these files that its hooks name were', hooks.flatMap(scriptsOf)),
      ...(hasHooksAbove ? [`${file}: the files that its hooks name were not read`] : []),
      ...notice('these prompts were', prompts.flatMap(filesNamedBy)),
      ...parts.flatMap(({ folder = '', unread }) =>
        notice(
          'these parts of the plugin were',
          unread,
          path.isAbsolute(file) ? folder : path.relative('.', folder) || '.',
        ),
      ),
    ],
  };
}
