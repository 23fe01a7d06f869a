// Ollama and others cut a prompt that does not fit, and report no error. Every prompt that they cut then counts the
// same number of tokens. So a prompt arrived whole if a longer one counts differently, or is refused.
import { ReviewFailure } from './failure.js';
import type { Messages } from './prompt.js';

/** This fits in 2,048 tokens, the smallest context that servers use by default. */
const SHORT_PROMPT_BYTES = 4_096;
/** Our text takes about four bytes a token. */
const MOST_BYTES_A_TOKEN = 6;
/** No context is so small that a cut leaves fewer tokens, so a lower number is no count. */
const LEAST_COUNT = 256;

const PADDING = `\n${Array.from({ length: 128 }, (_, index) => index).join(' ')}`;
/** Well below what the padding adds, and above the few tokens by which cuts differ. */
const LEAST_DIFFERENCE = 32;

type CountTokens = (longer: Messages) => Promise<number | 'refused'>;

/** The check rejects, with a failure of size, unless there is evidence that the model received all of a prompt. */
export function createReceiptCheck(): (prompt: Messages, counted: number, countTokens: CountTokens) => Promise<void> {
  let hasCut = false;
  return async ({ system, user }, counted, countTokens) => {
    const bytes = Buffer.byteLength(system + user);
    const isCount = counted >= LEAST_COUNT;
    const looksCut = isCount && counted < bytes / MOST_BYTES_A_TOKEN;
    if (bytes <= SHORT_PROMPT_BYTES && !hasCut && !looksCut) return;
    if (!isCount) {
      throw new ReviewFailure(
        'size',
        'the server counts no tokens, so nothing shows that the model received all of the text',
      );
    }
    const longer = await countTokens({ system, user: user + PADDING });
    if (longer === 'refused' || (longer >= LEAST_COUNT && Math.abs(longer - counted) >= LEAST_DIFFERENCE)) return;
    hasCut = true;
    throw new ReviewFailure('size', "the model's context is too small, and the server cut the text");
  };
}
