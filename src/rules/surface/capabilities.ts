import type { Capability } from '../../model/report.js';
import type { Item } from '../listing.js';
import { CONFIDENCE_IN, ROLES, searchesWeb, sendsToOthers, takes } from './flow.js';
import { mayRequest } from './inputs.js';
import { profileOf } from './profile.js';

/** What a tool could do, going by what it says of itself. */
export function capabilitiesOf(tool: Item): Capability[] {
  const profile = profileOf(tool);
  const { action, inputs, disclosures } = profile;
  const found: Capability[] = [];
  if (takes(profile, 'command') || takes(profile, 'code') || takes(profile, 'shell')) found.push('executes');
  if (action === 'writes' || action === 'changes' || action === 'stops') found.push('writes');
  if (action === 'deletes') found.push('deletes');
  if (takes(profile, 'path')) found.push('files');
  if (searchesWeb(profile) || sendsToOthers(profile) || inputs.some((input) => mayRequest(input, profile))) {
    found.push('network');
  }
  if (disclosures.length > 0) found.push('credentials');
  for (const role of ROLES) if (CONFIDENCE_IN[role](profile)) found.push(role);
  return found;
}
