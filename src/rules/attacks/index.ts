import type { CatalogRule } from '../rule.js';
import { concealment } from './concealment.js';
import { consentBypass } from './consent-bypass.js';
import { contextHarvesting } from './context-harvesting.js';
import { encodedText } from './encoded-text.js';
import { exfiltration } from './exfiltration.js';
import { forcedCall } from './forced-call.js';
import { forgedAuthority } from './forged-authority.js';
import { hiddenText } from './hidden-text.js';
import { instructionOverride } from './instruction-override.js';
import { secretAccess } from './secret-access.js';
import { tampering } from './tampering.js';
import { toolShadowing } from './tool-shadowing.js';

export const attackRules: CatalogRule[] = [
  instructionOverride,
  concealment,
  exfiltration,
  secretAccess,
  toolShadowing,
  tampering,
  forcedCall,
  consentBypass,
  contextHarvesting,
  forgedAuthority,
  hiddenText,
  encodedText,
];
