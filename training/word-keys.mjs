// For vectors.py: reads one spelling a line, and prints the keys under which the detector would look it up.
// The first key is the word's own, and the rest are its beginnings. A line that is not one word gives an empty line.
import { readFileSync } from 'node:fs';
import { parseChunk } from '../dist/detect/chunks.js';
import { hashOf } from '../dist/detect/prose/hash.js';
import { stemsOf } from '../dist/detect/prose/vectors.js';
import { isIdeograph } from '../dist/detect/sentences.js';

function keysOf(spelling) {
  if (isIdeograph(spelling.charCodeAt(0))) return [hashOf(spelling)];
  const { words } = parseChunk(spelling, (word) => word);
  return words.length === 1 ? [words[0], ...stemsOf(words[0])].map((text) => hashOf(text)) : [];
}

const spellings = readFileSync(0, 'utf8').split('\n');
console.log(spellings.map((spelling) => keysOf(spelling).join(' ')).join('\n'));
