import type { CatalogRule } from '../rule.js';

export const surfaceRules: CatalogRule[] = [];
