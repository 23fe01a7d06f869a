import type { Span } from '../../secrets/find.js';
import { type Field, type Item, type Place, placeBelow } from '../listing.js';
import type { Verb } from './action.js';

/** What is known of a tool before its parameters are judged. */
export interface Purpose {
  words: readonly string[];
  /** The start of its description, in lower case. */
  summary: string;
  verb: Verb | undefined;
}

/** What a tool takes a parameter's text for. */
export type Use = 'command' | 'shell' | 'code' | 'expression' | 'arguments' | 'sql' | 'path' | 'url';

/** A parameter whose name suggests a use, which its description and its tool then confirm or not. */
export interface Candidate {
  /** The word that the name is about, and the one that qualifies it: `code` and `country` in `country_code`. */
  head: string;
  owner: string;
  /** The start of its description, in lower case. */
  about: string;
  tool: Purpose;
}

/** Where a tool says something, as a hit names it. */
export type Source = { field: Field; span: Span } | { at: Place; evidence: string };

export function inName(tool: Item): Source {
  return { at: placeBelow(tool, 'name'), evidence: tool.name };
}

export function inDescription(tool: Item, span: Span): Source {
  const field = tool.fields.find(({ parent, key, isKey }) => parent === tool && key === 'description' && !isKey);
  return field ? { field, span } : inName(tool);
}

export function contextOf({ words, summary }: Purpose): string {
  return `${words.join(' ')}. ${summary}`;
}
