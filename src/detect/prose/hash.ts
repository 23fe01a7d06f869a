/** FNV-1a. The files in model/ know words only by this hash. With `before`, it hashes the text as a continuation. */
export function hashOf(text: string, before: number = 0x811c9dc5 | 0): number {
  let hash = before;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

export function mix(first: number, second: number): number {
  const hash = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
  return hash ^ (hash >>> 15);
}
