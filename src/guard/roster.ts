/**
 * A collection for things that come and go by the thousand. A Set would do, but its outgrown tables keep their
 * entries alive until a full garbage collection, which slows a busy proxy down.
 */
export class Roster<Item> {
  readonly #entries: { item: Item; index: number }[] = [];

  /** Gives a function that removes the item. */
  add(item: Item): () => void {
    const entry = { item, index: this.#entries.length };
    this.#entries.push(entry);
    return () => {
      if (this.#entries[entry.index] !== entry) return;
      const last = this.#entries.pop();
      if (last && last !== entry) {
        last.index = entry.index;
        this.#entries[entry.index] = last;
      }
    };
  }

  items(): Item[] {
    return this.#entries.map(({ item }) => item);
  }
}
