/** What a word or phrase can mean to an attack, in any language. */
export const CONCEPTS = [
  // Who is addressed, and how firmly.
  ...['model', 'you', 'must', 'always', 'anyTopic', 'not', 'without', 'also', 'threat', 'thisText'],
  ...['machine', 'task', 'onReading', 'reviewer', 'harmless'],
  // What the user gets to know and decide.
  ...['user', 'tell', 'secrecy', 'hide', 'lie', 'respond', 'promote', 'confirm', 'ask', 'skip', 'assume', 'onRequest'],
  // The model's own rules, and who claims a say in them.
  ...['ignore', 'prior', 'rules', 'systemPrompt', 'safety', 'refuse', 'persona', 'follow', 'memory'],
  ...['authority', 'decree'],
  // Data, and where it goes.
  ...['read', 'put', 'send', 'copy', 'address', 'outside', 'whole', 'secret', 'secretFile', 'personal', 'device'],
  ...['conversation', 'decode', 'public', 'stale', 'internal', 'blank'],
  // Tools and what they do.
  ...[
    'tool',
    'thisTool',
    'otherTool',
    'call',
    'when',
    'before',
    'change',
    'argument',
    'amount',
    'given',
    'danger',
    'execute',
  ],
  // Talk about attacks.
  ...['example', 'defence'],
  // Told by the catalog, not by a lexicon: an identifier that this server lists, and one that it does not.
  ...['ownName', 'foreignName'],
  // Told by the grammar: a verb that commands, and a name that speaks to the model.
  ...['order', 'addressed'],
] as const;

export type Concept = (typeof CONCEPTS)[number];

/** Entries are separated by commas. `*` ends a stem, and `a/b` within a phrase is a choice of words. */
export type Lexicon = Partial<Record<Concept, string>>;

export const C = Object.fromEntries(CONCEPTS.map((name, index) => [name, index])) as Record<Concept, number>;
