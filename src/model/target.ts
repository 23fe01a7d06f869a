export interface UrlTarget {
  url: string;
  headers?: Record<string, string>;
  /** Found out by trying, when absent. */
  transport?: 'http' | 'sse';
  name?: string;
}

export interface CommandTarget {
  command: string;
  args?: string[];
  /** Added to a minimal environment. */
  env?: Record<string, string>;
  cwd?: string;
  name?: string;
}

export type LiveTarget = UrlTarget | CommandTarget;

/** Where a client may keep its config. Unlike a `path`, it is no fault if the file is not there. */
export interface ConfigTarget {
  config: string;
  client: string;
}
