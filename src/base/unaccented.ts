const MARKS = /\p{M}/gu;

/** The base characters of a text. Marks also go before normalising, which takes quadratic time to sort a run of them. */
export function unaccented(text: string, form: 'NFD' | 'NFKD'): string {
  return text.replace(MARKS, '').normalize(form).replace(MARKS, '');
}
