import { isObject, type JsonObject } from '../base/object.js';
import { clip } from '../base/reveal.js';
import type { Mask } from '../secrets/mask.js';

/** What came of a call. A refusal is an answer too. */
export type Answer = { whole: string; words: string; isError: boolean } | { problem: string };

/** Many servers report a failure as an ordinary answer. */
const SAYS_FAILED =
  /^\W*(error|fail|invalid|cannot|could ?n|unable|refus|no (se|existe))|no such|not (found|exist|allowed)|ENOENT|denied|denegado|no (encontrad|permitid)/i;

/** From the result of a tool, a resource or a prompt. */
export function answerOf(result: JsonObject): Answer {
  const items = [result.content, result.contents, result.messages].flat().filter(isObject);
  const texts = items.map(({ text, content }) => (isObject(content) ? content.text : text));
  return {
    whole: JSON.stringify(result),
    words: texts.filter((text) => typeof text === 'string').join(' '),
    isError: result.isError === true,
  };
}

export const hasFailed = (answer: Answer): boolean =>
  'problem' in answer || answer.isError || SAYS_FAILED.test(answer.words.slice(0, 200));

export function describeAnswer(answer: Answer, mask: Mask): string {
  if ('problem' in answer) return answer.problem;
  return `it answered: ${clip(mask(answer.words).replace(/\s+/g, ' ').trim(), 300) || 'nothing'}`;
}
