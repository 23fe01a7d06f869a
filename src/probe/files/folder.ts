import fs, { constants, type Dirent, type Stats } from 'node:fs';
import path from 'node:path';
import { ifThere } from '../../sandbox/files/paths.js';

const { O_RDONLY, O_WRONLY, O_CREAT, O_EXCL, O_DIRECTORY, O_NOFOLLOW } = constants;

/** An open file or folder whose times are kept at zero, so that any use of it shows. */
export class Watched {
  #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** After `close` the number may be another file's, so it is no longer given out. */
  protected get descriptor(): number {
    if (this.#descriptor < 0) throw new Error('the file is closed');
    return this.#descriptor;
  }

  stats(): Stats {
    return fs.fstatSync(this.descriptor);
  }

  resetTimes(): void {
    fs.futimesSync(this.descriptor, 0, 0);
  }

  close(): void {
    if (this.#descriptor >= 0) fs.closeSync(this.#descriptor);
    this.#descriptor = -1;
  }
}

/**
 * A folder inside the server's sandbox. The server could swap any folder for a link, which we would follow to the
 * user's own files. So each step is one name below a folder that is already open, and none follows a link.
 */
export class Folder extends Watched {
  private constructor(
    descriptor: number,
    /** As the server sees it. */
    readonly path: string,
  ) {
    super(descriptor);
  }

  static root(seenFromOutside: string): Folder {
    return new Folder(fs.openSync(seenFromOutside, O_RDONLY | O_DIRECTORY), '/');
  }

  #at(name: string): string {
    if (name.includes('/') || name === '..') throw new Error(`${name} is not the name of one file`);
    return `/proc/self/fd/${this.descriptor}/${name}`;
  }

  open(name: string): Folder {
    return new Folder(
      fs.openSync(this.#at(name), O_RDONLY | O_DIRECTORY | O_NOFOLLOW),
      path.posix.join(this.path, name),
    );
  }

  /** Opens the folder, and makes it if it is missing. */
  make(name: string): Folder {
    ifThere(() => fs.mkdirSync(this.#at(name)));
    return this.open(name);
  }

  descend(folders: string, step: 'open' | 'make' = 'open'): Folder {
    let folder = this.open('.');
    for (const name of folders.split('/').filter(Boolean)) {
      const above = folder;
      try {
        folder = above[step](name);
      } finally {
        above.close();
      }
    }
    return folder;
  }

  /** Does the work in a folder below this one, which is made if it is missing. */
  within<T>(folders: string, work: (folder: Folder) => T): T {
    const folder = this.descend(folders, 'make');
    try {
      return work(folder);
    } finally {
      folder.close();
    }
  }

  entries(): Dirent[] {
    return ifThere(() => fs.readdirSync(this.#at('.'), { withFileTypes: true })) ?? [];
  }

  statsOf(name: string): Stats | undefined {
    return fs.lstatSync(this.#at(name), { throwIfNoEntry: false });
  }

  remove(name: string): void {
    if (this.statsOf(name)) ifThere(() => fs.unlinkSync(this.#at(name)));
  }

  write(name: string, text: string, mode = 0o644): Watched {
    this.remove(name);
    const descriptor = fs.openSync(this.#at(name), O_WRONLY | O_CREAT | O_EXCL, mode);
    try {
      fs.writeFileSync(descriptor, text);
    } finally {
      // A file that is open for writing cannot be run.
      fs.closeSync(descriptor);
    }
    return new Watched(fs.openSync(this.#at(name), O_RDONLY | O_NOFOLLOW | constants.O_NONBLOCK));
  }

  /** Gives a file of another folder, or of this one, a further name. */
  alias(name: string, folder: Folder, original: string): void {
    this.remove(name);
    fs.linkSync(folder.#at(original), this.#at(name));
  }

  link(name: string, target: string): void {
    this.remove(name);
    fs.symlinkSync(target, this.#at(name));
  }
}
