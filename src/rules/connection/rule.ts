export type { Exposure } from './input.js';
