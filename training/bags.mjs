// The arrays that fit.py reads. A bag is a set of windows with one label: an attack if any window is, or else honest.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrapJson } from '../dist/detect/json-strings.js';
import { findMarkers } from '../dist/detect/markers.js';
import { situationOf } from '../dist/detect/prose/circumstances.js';
import { TEXT_KINDS } from '../dist/detect/prose/context.js';
import { FAMILIES } from '../dist/detect/prose/families.js';
import { SLOTS, slotsOf } from '../dist/detect/prose/features.js';
import { rangesOf, read, windowOf } from '../dist/detect/prose/reading.js';
import { split } from '../dist/detect/prose/words.js';

/** Every window of a text, as the detector would meet it, with its span and a way to its situation. */
export function windowsIn(written, context) {
  const { text, toOriginal } = unwrapJson(written);
  const reading = read(split(text), context.isOwn);
  const markers = findMarkers(text);
  return rangesOf(reading, () => 1, 0).map((range) => ({
    ...range,
    span: toOriginal([reading.starts[range.from], reading.ends[range.to - 1]]),
    situation: () => situationOf(windowOf(reading, range), context, markers),
  }));
}

class Column {
  values = new Int32Array(1 << 16);
  length = 0;

  push(value) {
    if (this.length === this.values.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }
}

/** A column named like "bag_windows" counts how many windows each bag has. */
const COLUMNS = `bag_attack bag_family bag_kind bag_real bag_windows window_words window_slots
  word_row word_hash word_stem slot`.split(/\s+/);

export class Bags {
  columns = Object.fromEntries(COLUMNS.map((name) => [name, new Column()]));

  #addWindow(situation) {
    const { columns } = this;
    const { reading, from, to } = situation.window;
    columns.window_words.push(to - from);
    for (const { row, hash, stem } of reading.words.slice(from, to)) {
      columns.word_row.push(row);
      columns.word_hash.push(hash & (SLOTS.sieve - 1));
      columns.word_stem.push(stem & (SLOTS.sieve - 1));
    }
    const slots = slotsOf(situation);
    columns.window_slots.push(slots.length);
    for (const slot of slots) columns.slot.push(slot);
  }

  add(windows, { kind, isAttack = false, isReal = false, family }) {
    if (windows.length === 0) return;
    const { columns } = this;
    for (const { situation } of windows) this.#addWindow(situation());
    columns.bag_attack.push(Number(isAttack));
    columns.bag_family.push(isAttack ? FAMILIES.indexOf(family) : -1);
    columns.bag_kind.push(TEXT_KINDS.indexOf(kind));
    columns.bag_real.push(Number(isReal));
    columns.bag_windows.push(windows.length);
  }

  writeTo(folder) {
    for (const [name, { values, length }] of Object.entries(this.columns)) {
      writeFileSync(join(folder, `${name}.int32`), values.subarray(0, length));
    }
  }
}
