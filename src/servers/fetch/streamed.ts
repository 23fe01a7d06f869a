import { type DomDocument, type DomNode, selectAll } from './dom.js';

// React streams a page as placeholders, hidden segments, and calls that move each segment into its place.
const MOVE = /\$R([CRS])\("([^"]+)","([^"]+)"/g;
const COMMENT_NODE = 8;

/** A placeholder's fallback, such as "Loading", lies between it and the comment that closes its boundary. */
function removeFallback(placeholder: DomNode): void {
  let depth = 0;
  for (let node = placeholder.nextSibling; node; node = placeholder.nextSibling) {
    const mark = node.nodeType === COMMENT_NODE ? (node.textContent ?? '') : '';
    if (mark === '/$' && depth-- === 0) return;
    if (mark.startsWith('$')) depth++;
    node.remove();
  }
}

/** Does what those calls would do in a browser, without running them. */
export function placeStreamedSegments(page: DomDocument): void {
  const moves = selectAll(page, 'script').flatMap((script) => [...(script.textContent ?? '').matchAll(MOVE)]);
  if (moves.length === 0) return;
  const byId = new Map(selectAll(page, '[id]').map((node) => [node.getAttribute('id'), node]));
  for (const [, kind, first = '', second = ''] of moves) {
    const placeholder = byId.get(kind === 'S' ? second : first);
    const segment = byId.get(kind === 'S' ? first : second);
    if (placeholder?.nodeName !== 'TEMPLATE' || !segment || segment.contains(placeholder)) continue;
    if (kind !== 'S') removeFallback(placeholder);
    for (const node of [...segment.childNodes]) placeholder.before(node);
    placeholder.remove();
  }
}
