import { type Mount, OWN_FOLDER } from '../files/mounts.js';

const PRELOAD = `
const processes = require('node:child_process');
const { spawn } = processes;
processes.spawn = (command, args, options) => {
  const isScript = (options?.env?.npm_lifecycle_event ?? 'npx') !== 'npx';
  return isScript ? spawn('/bin/sh', ['-c', ':'], { stdio: options.stdio }) : spawn(command, args, options);
};
`;

const path = `${OWN_FOLDER}/no-scripts.cjs`;

/** Before version 11, npm runs the `prepare` script of a folder or a repository in spite of `--ignore-scripts`. */
export const NO_SCRIPTS: { mount: Mount; env: Record<string, string> } = {
  mount: { kind: 'text', path, text: PRELOAD },
  env: { NODE_OPTIONS: `--require ${path}` },
};
