import envPaths from 'env-paths';

/** Where the user's history, pins and held messages are kept. It may not exist yet: make it with mode 0o700. */
export function dataFolder(): string {
  return envPaths('atalaya', { suffix: '' }).data;
}
