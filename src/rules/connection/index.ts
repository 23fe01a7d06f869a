import { foreignOrigin } from './foreign-origin.js';
import { noAuthentication } from './no-authentication.js';
import type { ConnectionRule } from './rule.js';

export const connectionRules: ConnectionRule[] = [foreignOrigin, noAuthentication];
