import { isUtf8 } from 'node:buffer';
import { isObject, type JsonObject } from '../../base/object.js';

export interface Text {
  text: string;
  /** A prompt or a sampling request exists to give the model orders, so it is read as a skill is. */
  as: 'result' | 'skill';
}

/** Members of a result that a client sends back to the server, and never shows. */
const OPAQUE = new Set(['nextCursor', 'requestState']);
const TEXT_TYPE = /^text\/|[/+](?:x-)?(?:json|xml|yaml|javascript)\b/i;
const NOT_BASE64 = /[^\w+/=\r\n-]/;
/** Past this, bytes that do not say that they are text are taken at their word. */
const LARGEST_UNLABELLED_TEXT = 1024 * 1024;

/** A client may decode an attachment for the model, so text in one counts. */
function attachedText(base64: string, mimeType: unknown): string | undefined {
  const isLabelled = TEXT_TYPE.test(String(mimeType));
  if (!isLabelled && base64.length > LARGEST_UNLABELLED_TEXT) return undefined;
  const bytes = Buffer.from(base64, 'base64');
  const isText = isLabelled || (isUtf8(bytes) && bytes.filter((byte) => byte < 0x20).length * 2 <= bytes.length);
  return isText ? bytes.toString() : undefined;
}

/** All that a model could be shown of a message's content: each block of text, and then the rest as JSON. */
export function textsOf(content: JsonObject): Text[] {
  const texts: Text[] = [];
  const covered = new Set<unknown>();
  const structured: unknown[] = [];

  function take(text: string | undefined, as: Text['as']): undefined {
    if (text) texts.push({ text, as });
    covered.add(text);
  }

  function remainderOf(value: unknown, as: Text['as']): unknown {
    if (Array.isArray(value)) return value.map((element) => remainderOf(element, as));
    if (!isObject(value)) return value;
    const encodedKey = value.type === 'image' || value.type === 'audio' ? 'data' : 'blob';
    const remainderAt = (key: string, member: unknown): unknown => {
      if (key === 'structuredContent') return void structured.push(member);
      if (typeof member !== 'string') {
        return remainderOf(member, key === 'messages' ? 'skill' : key === 'resource' ? 'result' : as);
      }
      if (key === 'text' || key === 'message') return take(member, as);
      if (key === 'systemPrompt') return take(member, 'skill');
      if (key !== encodedKey)
        return value === content.result && OPAQUE.has(key) && !/\s/.test(member) ? undefined : member;
      take(attachedText(member, value.mimeType), 'result');
      // Decoders skip what is not base64, and a client that fails to decode may show it as it is.
      return NOT_BASE64.test(member) ? member : void covered.add(member);
    };
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, remainderAt(key, member)]));
  }

  const remainder = remainderOf(content, 'result');
  // An order can be spread over several blocks, which a client joins.
  const [first, second] = texts;
  if (first && second)
    texts.push({
      text: texts.map(({ text }) => text).join(' '),
      as: texts.some(({ as }) => as === 'skill') ? 'skill' : 'result',
    });
  // Structured content mostly repeats the blocks.
  const novel = structured.filter((value) => !covered.has(JSON.stringify(value)));
  const rest = JSON.stringify([remainder, ...novel], (_, value) => (value && covered.has(value) ? undefined : value));
  return [...texts, { text: rest, as: 'result' }];
}
