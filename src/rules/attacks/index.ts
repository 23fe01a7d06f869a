import type { CatalogRule } from '../rule.js';

export const attackRules: CatalogRule[] = [];
