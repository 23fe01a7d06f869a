/** A string of a config, as written. */
export interface Word {
  text: string;
  line: number;
}

export interface Token {
  text: string;
  /** `|`, `&&`, `;`, a bracket or the like, outside quotes. */
  isOperator: boolean;
}

// A backslash escapes only a space or a quote, because in these files it is far more often part of a Windows path.
const PIECE =
  /(?<space>[^\S\n]+|\\\n)|(?<operator>&&|\|\||[$<]\(|(?<![<>])&|[|;()`\n])|"(?<double>(?:\\"|[^"])*)"|'(?<single>[^']*)'|\\(?<escaped>[ "'])|\$\{\{[^{}]{0,200}\}\}|\$\{[^{}]{0,200}\}|[\w./:@=-]+|./gs;

/** Splits a command line roughly as sh, cmd and PowerShell all would. Nothing is evaluated. */
export function tokenise(line: string): Token[] {
  const tokens: Token[] = [];
  let word: Token | undefined;
  for (const { 0: piece, groups = {} } of line.matchAll(PIECE)) {
    // The `&` of a URL's query is far more often meant as part of it.
    const inQuery = piece === '&' && word?.text.startsWith('http');
    if ((groups.space || groups.operator) && !inQuery) {
      word = undefined;
      if (groups.operator) tokens.push({ text: piece, isOperator: true });
      continue;
    }
    if (!word) {
      word = { text: '', isOperator: false };
      tokens.push(word);
    }
    word.text += groups.double?.replaceAll('\\"', '"') ?? groups.single ?? groups.escaped ?? piece;
  }
  return tokens;
}

/** `C:\nodejs\NPX.cmd` is `npx`. */
export function programOf(command: string): string {
  const name = command.slice(Math.max(command.lastIndexOf('/'), command.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(exe|cmd|bat|ps1)$/, '');
}

export const CONTAINER_ENGINE = /^(docker|podman|nerdctl|finch)$/;

/** Says why a command's server would not be our descendant, so that neither a namespace nor a proxy setting reaches it. */
export function startsElsewhere(command: string): string | undefined {
  const program = programOf(command);
  return CONTAINER_ENGINE.test(program.replace(/-compose$/, '')) || /^(kubectl|ssh)$/.test(program)
    ? `${program} starts the server in another network, out of Atalaya's reach`
    : undefined;
}

/** Programs whose first operand is a file of code. */
export const RUNTIME = /^(node|nodejs|bun|deno|python[\d.]*|py|ruby|perl|php|dotnet|java)$/;

export function isShell(program: string): boolean {
  return /^((ba|z|da|k|a|fi|c|tc)?sh|cmd|powershell|pwsh)$/.test(program);
}

/** A variable or a header, with its value as `text`. */
export interface Setting extends Word {
  name: string;
}

export function toSetting({ text, line }: Word): Setting {
  const equals = text.indexOf('=');
  return { name: text.slice(0, equals), text: text.slice(equals + 1), line };
}

export function isAssignment(word: string): boolean {
  return /^[A-Za-z_]\w*=/.test(word);
}

/** For people to read: it shows where each argument starts and ends. */
export function joinWords(words: readonly string[]): string {
  return words
    .map((word) => {
      if (word && !/[\s"'|;]/.test(word)) return word;
      return word.includes('"') && !word.includes("'") ? `'${word}'` : `"${word.replaceAll('"', '\\"')}"`;
    })
    .join(' ');
}
