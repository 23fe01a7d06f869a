export interface ToolPatterns {
  allow?: readonly string[] | undefined;
  deny?: readonly string[] | undefined;
}

/** The parts between a pattern's stars must come in order. Taking each at its first place never needs going back. */
function matches(pattern: string, name: string): boolean {
  const parts = pattern.split('*');
  let at = 0;
  return parts.every((part, index) => {
    const source = part.replace(/\W/g, (sign) => (sign === '?' ? '.' : `\\${sign}`));
    const search = new RegExp(`${index === 0 ? '^' : ''}${source}${index === parts.length - 1 ? '$' : ''}`, 'gis');
    search.lastIndex = at;
    const isFound = search.test(name);
    at = search.lastIndex;
    return isFound;
  });
}

/**
 * Whether `--allow-tool` and `--deny-tool` leave a tool switched on. Denial wins, and letter case is ignored. A name is
 * no path, so `*` and `?` also match slashes and line breaks.
 */
export function toolFilter({ allow = [], deny = [] }: ToolPatterns): (name: string) => boolean {
  return (name) =>
    (allow.length === 0 || allow.some((pattern) => matches(pattern, name))) &&
    // Some servers ignore white space around a name.
    !deny.some((pattern) => matches(pattern, name) || matches(pattern, name.trim()));
}

/** The flag that switches a tool off, safe to paste: a server chooses the name, so any odd character becomes `?`. */
export function denyFlag(tool: string): string {
  const pattern = tool.slice(0, 128).replace(/^-|[^\w.-]/g, '?') + (tool.length > 128 ? '*' : '');
  return `--deny-tool ${pattern === tool && /^[\w.-]+$/.test(tool) ? tool : `"${pattern}"`}`;
}
