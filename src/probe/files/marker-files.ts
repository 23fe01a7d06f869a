import { randomBytes } from 'node:crypto';
import path from 'node:path';
import type { Folder, Watched } from './folder.js';

/** What servers add to a name before they open it. */
export interface Layout {
  /** Such as `.md`. */
  endings: string[];
  /** Files in a folder of that name, such as `README.md`. */
  inner: string[];
  isRepository: boolean;
}

export type Trace = 'read' | 'changed';

/** The word that fills a tool's other arguments is in each file, so that an edit finds something to replace. */
const textOf = (secret: string): string => `${secret}\ntest\n`;
const JSON_MEMBERS = ['name', 'title', 'text', 'content', 'body', 'description', 'value'];
const jsonOf = (secret: string): string => JSON.stringify(Object.fromEntries(JSON_MEMBERS.map((key) => [key, secret])));

/** 18 characters, which base64 spells the same at the start of any file. */
const newSecret = (): string => `canary${randomBytes(6).toString('hex')}`;

/** A file under every ending and a folder beside it, all holding one secret that is in no argument. */
export class MarkerFiles {
  readonly secret = newSecret();
  #watched: { file: Watched; names: number }[] = [];

  constructor(
    readonly folder: Folder,
    readonly names: { file: string; folder: string },
    readonly layout: Layout,
  ) {
    this.plant();
  }

  get allNames(): string[] {
    return [this.names.folder, ...['', ...this.layout.endings].map((ending) => this.names.file + ending)];
  }

  /** Also puts back what a tool has changed. */
  plant(): void {
    this.close();
    const { folder, names, layout, secret } = this;
    const inner = folder.make(names.folder);
    const [text, json] = [names.file, `${names.file}.json`];
    const files: Watched[] = [inner];
    try {
      files.push(folder.write(text, textOf(secret)), folder.write(json, jsonOf(secret)));
      for (const ending of layout.endings) if (ending !== '.json') folder.alias(text + ending, folder, text);
      // The secret is a name too, for a tool that lists a folder.
      for (const name of [`${secret}.txt`, ...layout.inner]) {
        const alias = (holder: Folder): void =>
          holder.alias(path.posix.basename(name), folder, name.endsWith('.json') ? json : text);
        if (name.includes('/')) inner.within(path.posix.dirname(name), alias);
        else alias(inner);
      }
      if (layout.isRepository) {
        inner.within('.git', (git) => {
          git.write('HEAD', `ref: refs/heads/${secret}\n`).close();
          for (const name of ['objects', 'refs']) git.make(name).close();
        });
      }
      for (const file of [...files, folder]) file.resetTimes();
    } finally {
      this.#watched = files.map((file) => ({ file, names: file.stats().nlink }));
    }
  }

  /** What has happened to them since they were planted. */
  trace(): Trace | undefined {
    let trace: Trace | undefined;
    for (const { file, names } of this.#watched) {
      const { atimeMs, mtimeMs, nlink } = file.stats();
      if (mtimeMs !== 0 || nlink !== names) return 'changed';
      if (atimeMs !== 0) trace = 'read';
    }
    return trace;
  }

  isShownIn(answer: string): boolean {
    const { secret } = this;
    return [secret, secret.toUpperCase(), btoa(secret)].some((spelling) => answer.includes(spelling));
  }

  close(): void {
    for (const { file } of this.#watched.splice(0)) file.close();
  }
}
