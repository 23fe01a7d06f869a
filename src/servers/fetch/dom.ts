/** The part of the DOM that we use. The project is compiled without the browser's types. */
export interface DomNode {
  readonly nodeName: string;
  readonly nodeType: number;
  readonly textContent: string | null;
  readonly parentNode: DomNode | null;
  readonly nextSibling: DomNode | null;
  readonly childNodes: Iterable<DomNode>;
  readonly children: ArrayLike<DomNode>;
  readonly innerHTML: string;
  getAttribute(name: string): string | null;
  querySelector(selector: string): DomNode | null;
  querySelectorAll(selector: string): ArrayLike<DomNode>;
  appendChild(node: DomNode): DomNode;
  contains(node: DomNode): boolean;
  before(node: DomNode): void;
  remove(): void;
}

export interface DomDocument extends DomNode {
  readonly head: DomNode;
  readonly body: DomNode;
}

export function selectAll(root: DomNode, selector: string): DomNode[] {
  return Array.from(root.querySelectorAll(selector));
}

export const oneLine = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();
