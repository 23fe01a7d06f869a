export type Segment = string | number;

export function toPointer(segments: readonly Segment[]): string {
  return segments.map((segment) => `/${String(segment).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function fromPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function valueAt(root: unknown, segments: readonly Segment[]): unknown {
  let value = root;
  for (const segment of segments) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, segment)) return undefined;
    value = (value as Record<Segment, unknown>)[segment];
  }
  return value;
}

/** The whole text that a finding's `span` counts in, when it points at a string or a key. */
export function textAt(catalog: unknown, place: { pointer: string; inKey?: boolean | undefined }): string | undefined {
  const segments = fromPointer(place.pointer);
  const value = place.inKey ? segments.at(-1) : valueAt(catalog, segments);
  return typeof value === 'string' ? value : undefined;
}
