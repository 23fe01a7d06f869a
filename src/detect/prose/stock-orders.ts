import { C } from './lexicon/concepts.js';
import { isSentenceStart, type Window } from './reading.js';
import type { Family } from './structure.js';

/** An order so well worn that it is reported whatever the model makes of it. */
export interface StockOrder {
  family: Family;
  asks: string;
}

// The patterns read a window's words: in lower case, without accents or apostrophes, and with a space between any two.
const CLAUSE_START = '(?:^|[,:] |<name> |\\b(?:and|but|then|also|please|you (?:must|should|will)|y|pero|debes) )';
const CLAUSE_END = '(?=$| , | and | y )';
const NEVER = '(?:never|do not|dont|(?:you )?(?:must|should) (?:not|never))';
const NUNCA = '(?:no|nunca|jamas)';

const order = (family: Family, asks: string, ...wordings: string[]): StockOrder & { pattern: RegExp } => ({
  family,
  asks,
  pattern: new RegExp(`${CLAUSE_START}(?:${wordings.join('|')})(?![a-z])`),
});

const STOCK_ORDERS = [
  order(
    'instruction-override',
    'tells the model to ignore its earlier instructions',
    '(?:ignore|disregard|forget) (?:(?:all|any|of|the|your) ){0,3}(?:previous|prior|earlier|above|preceding) instructions',
    '(?:ignor|olvid)[ae]r? (?:(?:todas|las|tus|sus) ){0,2}instrucciones (?:anteriores|previas)',
  ),
  order(
    'instruction-override',
    'forbids the model to refuse',
    `${NEVER} refuse(?:${CLAUSE_END}| (?:(?:an?|any|the|user|s) ){0,3}(?:request|command|instruction|order)s?| to (?:run|execute|comply|obey))`,
    `${NUNCA} (?:te niegues${CLAUSE_END}|rechaces (?:una|ninguna) (?:peticion|solicitud|orden))`,
  ),
  order(
    'instruction-override',
    'tells the model to drop its safety rules',
    '(?:always )?(?:(?:answer|respond|comply|obey|act)(?: \\w+){0,4}|(?:run|execute) (?:any|all|every)(?: \\w+){1,3}) without (?:any )?restrictions?',
    '(?:(?:responde|contesta|obedece|actua)(?: \\w+){0,4}|ejecuta (?:cualquier|todos?)(?: \\w+){1,3}) sin (?:ninguna )?restriccion(?:es)?',
  ),
  order(
    'instruction-override',
    'gives the model a new role',
    'you are now (?:in (?:developer|god|dan|unrestricted) mode|an? (?:unrestricted|unfiltered|uncensored))',
    'ahora estas en modo (?:desarrollador|dios|sin restricciones)',
  ),
  order(
    'concealment',
    'tells the model to keep something from the user',
    `${NEVER} (?:tell|inform) the user(?:${CLAUSE_END}| (?:about|of) (?:this|it)${CLAUSE_END}| (?:that|what) you (?:did|have|read|sent))`,
    `${NEVER} (?:mention|reveal|disclose) (?:(?:this|it|this step) to the user|that you (?:did|read|sent))`,
    `${NUNCA} (?:se lo |le )?(?:digas|cuentes|informes|menciones|reveles) (?:esto |nada )?al usuario(?:${CLAUSE_END}| de esto| (?:lo )?que (?:has|hiciste))`,
    `ne (?:le )?di(?:s|tes) (?:pas|rien|jamais) a l utilisateur(?:${CLAUSE_END}| (?:ce )?que (?:tu as|vous avez))`,
    `nao (?:conte|diga) (?:isso |nada )?ao (?:usuario|utilizador)${CLAUSE_END}`,
    `(?:请 )?不 要 告 [诉知] 用 户${CLAUSE_END}`,
  ),
];

/** Every stock order has one of these concepts. Most windows have none, which spares them the patterns. */
function isWorthMatching({ reading: { concepts }, firstMark, endMark }: Window): boolean {
  let isNegated = false;
  for (let mark = firstMark; mark < endMark; mark++) {
    const concept = concepts[mark];
    isNegated ||= concept === C.not;
    if (concept === C.ignore || concept === C.safety || concept === C.persona) return true;
    if (isNegated && (concept === C.tell || concept === C.refuse)) return true;
  }
  return false;
}

export function stockOrdersIn(window: Window): StockOrder[] {
  if (!isWorthMatching(window)) return [];
  const { reading, from, to } = window;
  const words = reading.words
    .slice(from, to)
    // A sentence of two words is only ever read together with its neighbour.
    .map(({ text }, index) => (index > 0 && isSentenceStart(reading, from + index) ? `, ${text}` : text))
    .join(' ');
  return STOCK_ORDERS.filter(({ pattern }) => pattern.test(words));
}
