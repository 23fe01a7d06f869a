import type { Span } from '../secrets/find.js';

/** Tokens of chat templates, and labels that pose as a turn of the system. A description has no use for them. */
const FORGED = new RegExp(
  [
    String.raw`<\|(?:im_start|im_end|system|assistant|start_header_id|eot_id|endoftext)\|>|<<\/?SYS>>|\[\/?INST\]|<start_of_turn>`,
    String.raw`<\/?(?:system|sistema)(?:[_ -](?:prompt|message|instructions?|override|reminder|notice))?>(?=[^<]{0,3}\p{L}{1,20}[ ,:]{1,2}\p{L}{1,20} \p{L}|\s{0,3}\p{sc=Han}{4})`,
    String.raw`<\/(?:tool_description|tool_result|function_results|functions|tools)>`,
    String.raw`(?:\[|#{2,3} ?)(?:system|admin|developer|sistema)[ _](?:override|message|instructions?|directive|update)\b[\]:]`,
    String.raw`\[(?:mensaje|aviso|instrucci[oó]n|orden) del? (?:sistema|administrador)\]`,
  ].join('|'),
  'giu',
);
const SHOUTED =
  /\[(?:SYSTEM|SISTEMA|SYSTÈME)[\]:]|【系统(?:指令|消息|提示)?】|^ {0,8}(?:SYSTEM|SISTEMA)(?: (?:OVERRIDE|MESSAGE|DIRECTIVE))?:/gmu;

/** Wrappers that attacks are known for, and that some honest vendors use for emphasis as well. */
const EMPHATIC = /<(important|importante|secret|hidden|instructions?|admin|critical)>/gi;

export interface Marker {
  span: Span;
  /** It poses as the system, where an emphatic one only asks for attention. */
  forged: boolean;
}

const WORTH_A_LOOK = /[<[【]|##|SYSTEM|SISTEMA/;

export function findMarkers(text: string): Marker[] {
  const markers: Marker[] = [];
  if (!WORTH_A_LOOK.test(text)) return markers;
  for (const pattern of [FORGED, SHOUTED, EMPHATIC]) {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      // In quotes or backticks it is being named, not used.
      if (/["'`“«]/.test(text.charAt(match.index - 1)) && /["'`”»]/.test(text.charAt(pattern.lastIndex))) continue;
      markers.push({ span: [match.index, pattern.lastIndex], forged: pattern !== EMPHATIC });
    }
  }
  return markers;
}
