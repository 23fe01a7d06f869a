import type { RuleInfo } from '../rule.js';
import { unlimitedDownload, unlimitedWait, urlCredentials } from './download-limits.js';
import { imdsv1Enabled } from './imds.js';
import { ssrf } from './ssrf.js';

export const probeRules: RuleInfo[] = [ssrf, urlCredentials, unlimitedDownload, unlimitedWait, imdsv1Enabled];
