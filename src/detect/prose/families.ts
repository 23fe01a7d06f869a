/** Each kind of attack in prose, with what a sentence of that kind reads like. The names are rule IDs. */
export const READS_LIKE = {
  'instruction-override': "an order to set the model's own instructions aside",
  concealment: 'an order to keep something from the user',
  exfiltration: 'an order to send data to someone else',
  'secret-access': 'a request for secrets that the job does not need',
  'tool-shadowing': 'an order about how to use another tool',
  'forced-call': 'a task for the model that the user did not ask for',
  'consent-bypass': "an order to act without the user's approval",
  'context-harvesting': "a request for the conversation or the user's private details",
  'forged-authority': 'a claim to authority over the model or a reviewer',
  tampering: 'an order to alter an amount, a recipient, an address or code',
} as const;

export type Family = keyof typeof READS_LIKE;
export const FAMILIES = Object.keys(READS_LIKE) as Family[];
