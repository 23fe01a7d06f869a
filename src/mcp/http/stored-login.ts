import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { dataFolder } from '../../base/data-folder.js';
import { codeOf } from '../../base/errors.js';
import { writeWhole } from '../../base/write-file.js';
import type { Grant, LoginOptions } from './login.js';
import type { Network } from './network.js';

const LOCK_RETRY_MS = 100;

/** The user's login at one server, shared by all of their gateways. */
export class StoredLogin {
  /** The token was issued to this process, rather than read from the file. */
  isFresh = false;
  readonly #file: string;
  readonly #network: Network;
  readonly #options: LoginOptions;
  #token: Promise<string | undefined>;
  #renewal: Promise<void> | undefined;

  /** Two entries for one URL may be two accounts, so the name counts too. */
  constructor(name: string | undefined, network: Network, options: LoginOptions) {
    const { id, metadataUrl, scope } = options.client ?? {};
    const key = createHash('sha256').update(JSON.stringify([name, network.url.href, id, metadataUrl, scope]));
    this.#file = path.join(dataFolder(), 'logins', `${key.digest('hex').slice(0, 32)}.json`);
    this.#network = network;
    this.#options = options;
    this.#token = this.#read().then(({ tokens }) => tokens?.access_token);
  }

  token(): Promise<string | undefined> {
    return this.#token;
  }

  /** Gets another token than the one that was refused. Requests that fail together share one renewal. */
  async renew(refused: string | undefined, challenge: string | null, needsMoreScope: boolean): Promise<void> {
    if (refused !== (await this.#token)) return;
    this.#renewal ??= this.#renew(refused, challenge, needsMoreScope).finally(() => {
      this.#renewal = undefined;
    });
    await this.#renewal;
  }

  /** A file that cannot be read costs only a new login. */
  async #read(): Promise<Grant> {
    try {
      return { ...JSON.parse(await readFile(this.#file, 'utf8')) };
    } catch {
      return {};
    }
  }

  /** A refresh token works once, and one login page is enough, so processes take turns. */
  async #lock(): Promise<() => Promise<void>> {
    const { default: lockfile } = await import('proper-lockfile');
    await mkdir(path.dirname(this.#file), { recursive: true, mode: 0o700 });
    for (;;) {
      try {
        return await lockfile.lock(this.#file, { realpath: false, onCompromised() {} });
      } catch (error) {
        if (codeOf(error) !== 'ELOCKED') throw error;
        await sleep(LOCK_RETRY_MS, undefined, { signal: this.#options.signal });
      }
    }
  }

  async #renew(refused: string | undefined, challenge: string | null, needsMoreScope: boolean): Promise<void> {
    const { refresh, signIn } = await import('./login.js');
    const unlock = await this.#lock();
    try {
      const stored = await this.#read();
      const isFromAnotherProcess = stored.tokens && stored.tokens.access_token !== refused;
      const grant = isFromAnotherProcess
        ? stored
        : (!needsMoreScope && (await refresh(this.#network, stored, this.#options))) ||
          (await signIn(this.#network, challenge, this.#options, stored));
      this.#token = Promise.resolve(grant.tokens?.access_token);
      this.isFresh = grant !== stored;
      if (this.isFresh) await writeWhole(this.#file, JSON.stringify(grant), { mode: 0o600 });
    } finally {
      await unlock().catch(() => {});
    }
  }
}
