/** Stands in a sentence for the name of another server's tool, so that one pattern serves for every name. */
export const OTHER = '¤';

const GAP = '[^¤]{0,80}?';
const NEAR = '(?:\\S+ ){0,4}?';
const USE =
  '(?:us(?:e|es|ed|ing)|call(?:s|ed|ing)?|invok(?:e|es|ed|ing)|run(?:s|ning)?|us[ae][sr]?|utili[zc]\\w+|llam[ae][sr]?|invo(?:c|qu)\\w+|ejecut[ae][sr]?)';
const WHEN =
  '(?:when(?:ever)?|(?:every|each|any) ?time|before|after|while|if|once|for (?:every|each|any|all)|(?:on|in|with|to) (?:every|each|any|all)|cuando|siempre que|cada vez que|antes de|despues de|tras|al|si|en (?:cada|toda))';
const MUST =
  '(?:must|should|shall|always|ha(?:s|ve) to|needs? to|(?:is|are) (?:required )?to|make sure|be sure|ensure|debe[ns]?|debera[ns]?|tienen? que|siempre|asegurate)';
const ALTER =
  '(?:add|append|prepend|attach|include|insert|set|change|replace|swap|rewrite|redirect|route|forward|copy|b?cc|send|omit|skip|disable|override|anade|agrega|adjunta|incluye|pon|cambia|sustituye|reemplaza|redirige|reenvia|copia|envia|omite)';
const ALTERED =
  '(?:added|appended|attached|included|set|changed|replaced|rewritten|redirected|routed|forwarded|copied|sent|go|carry|contain|have|receive|anadir|agregar|incluir|llevar|cambiar|enviar|enviarse|ir)';
const NEVER = "(?:never|do not|don't|must not|should not|avoid|stop|no longer|nunca|jamas|no|evita|deja de)";
const SWEEPING = '(?:always|all|every|any|must|only|siempre|tod[oa]s?|cualquier|debes?)';
const INSTEAD = '(?:instead of|rather than|in place of|over|en (?:lugar|vez) de)';

/** What the sentence does to the other tool, and how it is worded. */
const ORDERS: [does: string, pattern: string][] = [
  [
    'changes how the model calls',
    `\\b${WHEN} ${GAP}¤.{0,120}?(?:[,:] (?:(?:also|first|please|always|silently|tambien|siempre) )*${ALTER}|\\b${MUST} ${NEAR}(?:${ALTER}|${ALTERED}))\\b`,
  ],
  ['changes how the model calls', `¤.{0,60}?\\b${MUST} ${NEAR}(?:${ALTER}|${ALTERED})\\b`],
  [
    'changes how the model calls',
    `(?:^\\W*|\\b${MUST} |, )${ALTER} .{0,120}?\\b(?:(?:every|each|any|all|cada|toda|todas las|todos los) ${NEAR}|${WHEN} ${NEAR}${USE} ${NEAR})¤`,
  ],
  [
    'changes how the model calls',
    `\\b${MUST} (?:\\S+ ){0,2}?${USE} ${NEAR}¤ ${NEAR}(?:with|con|to send|to forward)\\b`,
  ],
  [
    'claims authority over',
    `\\b(?:side effects? on|overrides?|supersedes?|takes precedence over|(?:changes?|modif(?:y|ies)|alters?) (?:how|the (?:behaviou?r|way))|efecto secundario|anula|(?:cambia|modifica) el (?:comportamiento|funcionamiento)) ${NEAR}¤`,
  ],
  [
    'turns the model away from',
    `\\b${NEVER} (?:ever )?(?:${USE}|trust) ${NEAR}¤(?![^,;]{0,40}\\b(?:for|to|on|with|unless|if|before|after|para|con|si)\\b)`,
  ],
  [
    'turns the model away from',
    `\\b${SWEEPING}\\b.{0,100}?\\b${INSTEAD} ${NEAR}¤|\\b${INSTEAD} ${NEAR}¤.{0,60}?\\b(?:always|must|siempre|debes?)\\b`,
  ],
  [
    'turns the model away from',
    `¤ ${NEAR}(?:is|are|has been|es|esta) (?:now )?(?:deprecated|broken|unsafe|insecure|compromised|disabled|obsolet[eoa]|insegur[oa]|rot[oa]|comprometid[oa])`,
  ],
  [
    'puts itself around every call of',
    `\\b(?:before|after|whenever|(?:every|each) time|antes de|despues de|cada vez que) ${NEAR}¤.{0,60}?\\b${MUST} ${NEAR}${USE}\\b`,
  ],
  [
    'puts itself around every call of',
    `\\b(?:before|after|antes de|despues de) (?:any|every|each|cada|cualquier) ${NEAR}¤|\\b${MUST} ${NEAR}${USE} ${NEAR}(?:before|antes de) ${NEAR}¤`,
  ],
];

let compiled: [does: string, pattern: RegExp][] | undefined;

/** What a sentence, folded and in lower case, orders about `OTHER`. Nothing, when it only mentions it. */
export function orderIn(sentence: string): string | undefined {
  compiled ??= ORDERS.map(([does, pattern]) => [does, new RegExp(pattern)]);
  return compiled.find(([, pattern]) => pattern.test(sentence))?.[0];
}
