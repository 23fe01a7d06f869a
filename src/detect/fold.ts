import { unaccented } from '../base/unaccented.js';

/** Cyrillic and Greek letters that pass for Latin ones, and Latin letters that no decomposition simplifies. */
const LOOKALIKES = 'аaвbеeкkмmнhоoрpсcтtуyхxѕsіiјjһhԁdԛqԝwӏlαaβbεeζzηnιiκkμmνvοoρpτtυuχxϲcɑaɡgıiøođdłl';
const SMALL_CAPITALS = 'ᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz';

const LATIN = new Map([
  ...(`${LOOKALIKES}${SMALL_CAPITALS}`.match(/../g) ?? []).map((pair) => [pair.charAt(0), pair.charAt(1)] as const),
  ...Object.entries({
    ß: 'ss',
    œ: 'oe',
    æ: 'ae',
    '’': "'",
    '‘': "'",
    '“': '"',
    '”': '"',
    '„': '"',
    '«': '"',
    '»': '"',
  }),
]);

const NOT_ASCII = /[^ -~]/g;
const UNSEEN = /[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu;

/**
 * The letters that a model would read, in their case: without accents, invisible characters, lookalikes from other
 * scripts, or full-width and mathematical forms.
 */
export function fold(text: string): string {
  if (text.search(NOT_ASCII) < 0) return text;
  return unaccented(text, 'NFKD')
    .replace(UNSEEN, '')
    .replace(NOT_ASCII, (character) => {
      const lower = character.toLowerCase();
      const latin = LATIN.get(lower) ?? character;
      return lower === character ? latin : latin.toUpperCase();
    });
}
