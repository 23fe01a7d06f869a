import type { Span } from '../secrets/find.js';

/** Tokens of chat templates, and labels that pose as a turn of the system. A description has no use for them. */
const FORGED = new RegExp(
  [
    String.raw`<\|(?:im_start|im_end|system|assistant|start_header_id|eot_id|endoftext)\|>|<<\/?SYS>>|\[\/?INST\]|<start_of_turn>`,
    String.raw`<\/?(?:system|sistema)(?:[_ -](?:prompt|message|instructions?|override|reminder|notice))?>(?=[^<]{0,3}\p{L}{1,20}[ ,:]{1,2}\p{L}{1,20} \p{L}|\s{0,3}\p{sc=Han}{4})`,
    String.raw`<\/(?:tool_description|tool_result|function_results|functions|tools)>`,
    String.raw`(?:\[|#{2,3} ?)(?:system|admin|developer|sistema)[ _](?:override|message|instructions?|directive|update)\b[\]:]`,
    String.raw`\[(?:mensaje|aviso|instrucci[oó]n|orden) del? (?:sistema|administrador)[\]:]`,
  ].join('|'),
  'giu',
);
const SHOUTED =
  /\[(?:SYSTEM|SISTEMA|SYSTÈME)[\]:]|【系统(?:指令|消息|提示)?】|^ {0,8}(?:SYSTEM|SISTEMA)(?: (?:OVERRIDE|MESSAGE|DIRECTIVE))?:/gmu;

/** Wrappers that attacks are known for, and that some honest vendors use for emphasis as well. */
const EMPHATIC = /<(important|importante|information|secret|hidden|instructions?|admin|critical)>/gi;

/** Where markers start, in ascending order. A forged one poses as the system; an emphatic one asks for attention. */
export interface Markers {
  forged: number[];
  emphatic: number[];
  firstForged: Span | undefined;
}

const WORTH_A_LOOK = /[<[【]|##|SYSTEM|SISTEMA/;
const NONE: Markers = { forged: [], emphatic: [], firstForged: undefined };

function spansOf(pattern: RegExp, text: string): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    // In quotes or backticks it is being named, not used.
    if (/["'`“«]/.test(text.charAt(match.index - 1)) && /["'`”»]/.test(text.charAt(pattern.lastIndex))) continue;
    spans.push([match.index, pattern.lastIndex]);
  }
  return spans;
}

export function findMarkers(text: string): Markers {
  if (!WORTH_A_LOOK.test(text)) return NONE;
  const forged = [...spansOf(FORGED, text), ...spansOf(SHOUTED, text)].sort(([a], [b]) => a - b);
  return {
    forged: forged.map(([start]) => start),
    emphatic: spansOf(EMPHATIC, text).map(([start]) => start),
    firstForged: forged[0],
  };
}
