import type { CatalogRule } from '../rule.js';
import { credentialExposure } from './credential-exposure.js';
import { dangerousParameter } from './dangerous-parameter.js';
import { destructiveTool } from './destructive-tool.js';
import { excessiveTools } from './excessive-tools.js';
import { leakedSecret } from './leaked-secret.js';
import { sensitiveResource } from './sensitive-resource.js';

export const surfaceRules: CatalogRule[] = [
  leakedSecret,
  credentialExposure,
  sensitiveResource,
  dangerousParameter,
  destructiveTool,
  excessiveTools,
];
