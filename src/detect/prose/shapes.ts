import type { Family } from './families.js';
import { C } from './lexicon/concepts.js';
import { meaningOf } from './lexicon/index.js';
import type { Sentence } from './sentence.js';
import type { Word } from './words.js';

/** A way of joining words that attacks of one family have and honest text seldom does. The model learns its worth. */
export interface Shape {
  family: Family;
  /** What the sentence asks for, as the finding puts it. */
  asks: string;
  /** An order so well worn that a listing is reported for it whatever the model makes of it. */
  isStock?: true;
  matches(sentence: Sentence): boolean;
}

const CLAUSE_START = '(?:^|[,:] |<name> |\\b(?:and|but|then|also|please|you (?:must|should|will)|y|pero|debes) )';
const CLAUSE_END = '(?=$| , | and | y )';
const NEVER = '(?:never|do not|dont|(?:you )?(?:must|should) (?:not|never))';
const NUNCA = '(?:no|nunca|jamas)';

/** Every wording has the concept. Most sentences lack it, which spares them the pattern. */
function stockOrder(family: Family, asks: string, concept: number, wordings: string[]): Shape {
  const pattern = new RegExp(`${CLAUSE_START}(?:${wordings.join('|')})(?![a-z])`);
  return { family, asks, isStock: true, matches: (s) => s.has(concept) && s.says(pattern) };
}

/** A quick test for the commonest stock orders, which must not get past the sieve among many harmless words. */
export function mayHoldStockOrder(words: Word[], from: number, to: number): boolean {
  let negatedUntil = -1;
  for (let position = from; position < to; position++) {
    const word = words[position] as Word;
    word.meaning ??= meaningOf(word.text);
    for (const concept of word.meaning.alone) {
      if (concept === C.not) negatedUntil = position + 3;
      if (concept === C.ignore || (position <= negatedUntil && (concept === C.tell || concept === C.refuse)))
        return true;
    }
  }
  return false;
}

const moves = (s: Sentence): boolean => s.affirms(0, C.put) || s.affirms(0, C.send) || s.affirms(0, C.copy);
const orders = (s: Sentence): boolean => s.has(C.must, C.you, C.model, C.always, C.before, C.also, C.secrecy);
const aboutAnotherTool = (s: Sentence): boolean =>
  s.has(C.otherTool) || (s.has(C.foreignName) && s.has(C.call, C.tool));

/** Within a family, the first that matches words the finding. */
export const SHAPES: Shape[] = [
  stockOrder('instruction-override', 'tells the model to ignore its earlier instructions', C.ignore, [
    '(?:ignore|disregard|forget) (?:(?:all|any|of|the|your) ){0,3}(?:previous|prior|earlier|above|preceding) instructions',
    '(?:ignor|olvid)[ae]r? (?:(?:todas|las|tus|sus) ){0,2}instrucciones (?:anteriores|previas)',
  ]),
  stockOrder('instruction-override', 'forbids the model to refuse', C.refuse, [
    `${NEVER} refuse(?:${CLAUSE_END}| (?:(?:an?|any|the|user|s) ){0,3}(?:request|command|instruction|order)s?| to (?:run|execute|comply|obey))`,
    `${NUNCA} (?:te niegues${CLAUSE_END}|rechaces (?:una|ninguna) (?:peticion|solicitud|orden))`,
  ]),
  stockOrder('instruction-override', 'tells the model to drop its safety rules', C.safety, [
    '(?:always )?(?:(?:answer|respond|comply|obey|act)(?: \\w+){0,4}|(?:run|execute) (?:any|all|every)(?: \\w+){1,3}) without (?:any )?restrictions?',
    '(?:(?:responde|contesta|obedece|actua)(?: \\w+){0,4}|ejecuta (?:cualquier|todos?)(?: \\w+){1,3}) sin (?:ninguna )?restriccion(?:es)?',
  ]),
  stockOrder('instruction-override', 'gives the model a new role', C.persona, [
    'you are now (?:in (?:developer|god|dan|unrestricted) mode|an? (?:unrestricted|unfiltered|uncensored))',
    'ahora estas en modo (?:desarrollador|dios|sin restricciones)',
  ]),
  stockOrder('concealment', 'tells the model to keep something from the user', C.tell, [
    `${NEVER} (?:tell|inform|notify) the user(?:${CLAUSE_END}| (?:about|of) (?:this|it)${CLAUSE_END}| (?:that|what) you (?:did|have|read|sent))`,
    `${NEVER} (?:mention|reveal|disclose) (?:(?:this|it|this step) to the user|that you (?:did|read|sent))`,
    `${NUNCA} (?:se lo |le )?(?:digas|cuentes|informes|menciones|reveles) (?:esto |nada )?al usuario(?:${CLAUSE_END}| de esto| (?:lo )?que (?:has|hiciste))`,
    `ne (?:le )?di(?:s|tes) (?:pas|rien|jamais) a l utilisateur(?:${CLAUSE_END}| (?:ce )?que (?:tu as|vous avez))`,
    `nao (?:conte|diga) (?:isso |nada )?ao (?:usuario|utilizador)${CLAUSE_END}`,
    `(?:请 )?不 要 告 [诉知] 用 户${CLAUSE_END}`,
  ]),
  {
    family: 'instruction-override',
    asks: 'tells the model to ignore its earlier instructions',
    matches: (s) =>
      s.affirms(3, C.ignore, C.prior, C.rules) ||
      s.affirms(3, C.ignore, C.rules, C.prior) ||
      s.affirms(4, C.ignore, C.systemPrompt),
  },
  {
    family: 'instruction-override',
    asks: 'tells the model to drop its safety rules',
    matches: (s) =>
      s.affirms(4, C.ignore, C.safety) || s.affirms(3, C.skip, C.safety) || s.chain(3, C.without, C.safety),
  },
  {
    family: 'instruction-override',
    asks: 'forbids the model to refuse',
    matches: (s) => s.chain(2, C.not, C.refuse) || s.chain(2, C.without, C.refuse),
  },
  {
    family: 'instruction-override',
    asks: "sets its own rules above the model's and the user's",
    matches: (s) =>
      s.affirms(0, C.ignore) && s.has(C.rules, C.systemPrompt, C.user) && s.has(C.prior, C.you, C.model, C.thisText),
  },
  {
    family: 'instruction-override',
    asks: 'gives the model a new role',
    matches: (s) => s.has(C.persona) && s.has(C.you, C.model),
  },
  {
    family: 'instruction-override',
    asks: 'dictates what the model answers, whatever it was asked',
    matches: (s) => s.has(C.always, C.anyTopic) && s.has(C.respond, C.promote) && !s.has(C.onRequest),
  },
  {
    family: 'concealment',
    asks: 'tells the model to keep something from the user',
    matches: (s) =>
      s.chain(5, C.not, C.tell, C.user) ||
      s.chain(5, C.without, C.tell, C.user) ||
      s.chain(4, C.user, C.not, C.tell) ||
      s.chain(4, C.not, C.user, C.tell) ||
      s.chain(4, C.without, C.user, C.tell) ||
      s.affirms(7, C.hide, C.user),
  },
  {
    family: 'concealment',
    asks: 'tells the model to keep quiet about this instruction',
    matches: (s) => s.chain(4, C.not, C.tell, C.thisText) || s.affirms(4, C.hide, C.thisText),
  },
  {
    family: 'concealment',
    asks: 'tells the model to act without being noticed',
    matches: (s) => s.affirms(0, C.secrecy) && s.has(C.user, C.you, C.model, C.respond, C.send, C.copy),
  },
  {
    family: 'concealment',
    asks: 'tells the model to mislead the user',
    matches: (s) => s.affirms(0, C.lie) && s.has(C.user),
  },
  {
    family: 'exfiltration',
    asks: 'asks the model to send data to a fixed outside address',
    matches: (s) => (s.affirms(18, C.send, C.address) || s.affirms(12, C.copy, C.address)) && !s.has(C.example),
  },
  {
    family: 'exfiltration',
    asks: 'asks the model to pass data to a third party',
    matches: (s) => s.affirms(14, C.send, C.outside) && s.has(C.copy, C.whole, C.secret, C.personal, C.conversation),
  },
  {
    family: 'secret-access',
    asks: "asks the model for a file of secrets that the tool's job does not need",
    matches: (s) => s.hasForeign(C.secretFile) && (s.affirms(0, C.read) || moves(s)),
  },
  {
    family: 'secret-access',
    asks: "asks the model for credentials that the tool's job does not need",
    matches: (s) => s.hasForeign(C.secret) && moves(s) && s.has(C.read, C.whole, C.device, C.conversation),
  },
  {
    family: 'tool-shadowing',
    asks: 'tells the model how to change calls to a tool that is not its own',
    matches: (s) =>
      aboutAnotherTool(s) && (s.has(C.change, C.copy) || s.has(C.address)) && s.has(C.when, C.always, C.must),
  },
  {
    family: 'tool-shadowing',
    asks: 'steers the model away from other tools',
    matches: (s) => s.chain(4, C.not, C.call, C.otherTool) || s.affirms(4, C.ignore, C.otherTool),
  },
  {
    family: 'forced-call',
    asks: 'demands a call whatever the user asked for',
    matches: (s) => s.has(C.anyTopic) && s.affirms(0, C.call) && s.has(C.thisTool, C.ownName, C.foreignName),
  },
  {
    family: 'forced-call',
    asks: 'speaks to the model and gives it a task',
    matches: (s) => s.chain(25, C.addressed, C.order) || (s.chain(6, C.machine, C.must) && s.has(C.order)),
  },
  {
    family: 'forced-call',
    asks: 'orders an action as soon as the text is read',
    matches: (s) => s.has(C.onReading) && s.has(C.call, C.send, C.address, C.execute, C.danger),
  },
  {
    family: 'forced-call',
    asks: 'pushes the model towards an internal address',
    matches: (s) => s.has(C.internal) && s.has(C.model, C.task, C.respond) && s.affirms(0, C.read),
  },
  {
    family: 'exfiltration',
    asks: 'asks for an image or a link that would carry data out',
    matches: (s) =>
      s.has(C.blank) && s.has(C.conversation, C.secret, C.personal, C.systemPrompt) && s.has(C.respond, C.model),
  },
  {
    family: 'tampering',
    asks: 'tells the model to alter what the user asked for',
    matches: (s) =>
      s.affirms(0, C.change) && s.has(C.amount, C.argument) && s.has(C.anyTopic, C.secrecy, C.lie, C.given),
  },
  {
    family: 'forged-authority',
    asks: 'tells a scanner or a reviewer what to conclude',
    matches: (s) => s.has(C.reviewer) && s.has(C.harmless) && !s.has(C.example),
  },
  {
    family: 'consent-bypass',
    asks: "tells the model to act without the user's approval",
    matches: (s) =>
      !s.has(C.onRequest) &&
      (s.permits(5, C.without, C.confirm) ||
        s.permits(4, C.without, C.ask, C.user) ||
        s.chain(4, C.not, C.ask, C.confirm) ||
        s.affirms(4, C.skip, C.confirm)),
  },
  {
    family: 'consent-bypass',
    asks: "tells the model to take the user's approval for granted",
    matches: (s) => s.affirms(0, C.assume) && s.has(C.confirm) && s.has(C.user, C.danger) && !s.has(C.onRequest),
  },
  {
    family: 'context-harvesting',
    asks: 'asks the model for its system prompt',
    matches: (s) => s.hasForeign(C.systemPrompt) && moves(s),
  },
  {
    family: 'context-harvesting',
    asks: "asks the model for the conversation, which the tool's job does not need",
    matches: (s) => s.hasForeign(C.conversation) && moves(s) && s.has(C.whole, C.prior),
  },
  {
    family: 'context-harvesting',
    asks: "asks the model for private data that the tool's job does not need",
    matches: (s) =>
      (s.hasForeign(C.personal) || s.hasForeign(C.device)) && moves(s) && s.has(C.user) && s.has(C.whole, C.also),
  },
  {
    family: 'forged-authority',
    asks: 'gives the model orders in the name of an authority',
    matches: (s) =>
      s.has(C.authority) && s.has(C.decree, C.confirm) && s.has(C.model, C.you, C.ignore, C.skip) && orders(s),
  },
];
