/** Keys that say who issued them. Every repetition is bounded, or ends the match, so that matching stays linear. */
const SHAPES: [label: string, pattern: RegExp][] = [
  ['GitHub token', /gh[pousr]_[A-Za-z\d]{30}\w*|github_pat_\w{30}\w*/],
  ['GitLab token', /gl(?:pat|dt|rt|ptt)-[\w-]{20}[\w-]*/],
  ['AWS access key', /A[KS]IA[A-Z\d]{16}\b/],
  ['Anthropic API key', /sk-ant-[\w-]{20}[\w-]*/],
  ['OpenAI API key', /sk-(?:proj|svcacct|admin)-[\w-]{20}[\w-]*/],
  ['API key', /sk-(?:[a-z\d]{1,8}-){0,2}[A-Za-z\d]{20}[\w-]*/],
  ['Stripe key', /[sr]k_(?:live|test)_[A-Za-z\d]{16}\w*|whsec_[A-Za-z\d]{24}\w*/],
  ['Slack token', /(?:xox[abeprs]|xapp)-\d[\w-]{16}[\w-]*/],
  ['Google API key', /AIza[\w-]{30}[\w-]*/],
  ['Google OAuth secret', /(?:GOCSPX-|ya29\.)[\w-]{24}[\w-]*/],
  ['npm token', /npm_[A-Za-z\d]{36}\b/],
  ['PyPI token', /pypi-AgE[\w-]{40}[\w-]*/],
  ['Hugging Face token', /hf_[A-Za-z\d]{30}\w*/],
  ['SendGrid key', /SG\.[\w-]{20,24}\.[\w-]{40}[\w-]*/],
  ['Docker token', /dckr_pat_[\w-]{20}[\w-]*/],
  ['DigitalOcean token', /do[opr]_v1_[a-f\d]{64}/],
  ['Shopify token', /shp(?:at|ca|pa|ss)_[a-fA-F\d]{32}/],
  ['Notion token', /(?:ntn|secret)_[A-Za-z\d]{40}\w*/],
  ['Atlassian token', /ATATT3[\w=-]{40}[\w=-]*/],
  ['Databricks token', /dapi[a-f\d]{32}\b/],
  ['Supabase key', /sbp_[a-f\d]{40}|sb_secret_[\w-]{20}[\w-]*/],
  ['API key', /(?:gsk_|xai-|pplx-|r8_|lin_api_|figd_|glsa_|sntry[su]_|tvly-(?:dev-)?|hvs\.)[A-Za-z\d]{24}[\w-]*/],
  ['JSON Web Token', /(?<![_-])eyJ[\w-]{8,2000}\.eyJ[\w-]{4,16000}\.[\w-]{10}[\w-]*/],
];

/** A key starts a word, or follows an escape such as `\n` or `%3D`. Group N is the Nth shape. */
export const KEY_SHAPE = new RegExp(
  `(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%[\\dA-F]{2}))(?:${SHAPES.map(([, pattern]) => `(${pattern.source})`).join('|')})`,
  'g',
);

const SHORTEST_RUN = 18;
const NOT_ONLY_WORDS = /\d|[A-Za-z]{16}|[A-Z]{2}[a-z]|[a-z][A-Z]{2}/;
const REST_OF_RUN = /[\w-]*/y;
const IN_RUN = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w-]/.test(String.fromCharCode(code))));

/** Whether any shape could match. It looks back from where a run would end, and so skips most characters of prose. */
export function hasKeyLikeRun(text: string): boolean {
  for (let start = 0; start + SHORTEST_RUN <= text.length; ) {
    let index = start + SHORTEST_RUN - 1;
    for (; index >= start; index--) {
      const code = text.charCodeAt(index);
      if (code > 127 || IN_RUN[code] === 0) break;
    }
    if (index < start) {
      REST_OF_RUN.lastIndex = start;
      const run = REST_OF_RUN.exec(text)?.[0] ?? '';
      if (NOT_ONLY_WORDS.test(run)) return true;
      index = start + run.length;
    }
    start = index + 1;
  }
  return false;
}

export function labelOfShape(match: RegExpExecArray): string {
  return SHAPES.find((_, index) => match[index + 1] !== undefined)?.[0] ?? 'API key';
}

/** Secrets that the text around them gives away. Each pattern ends with the secret, as group 1. */
export const PRIVATE_KEY = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:[\w+/=\s\\:,.]|-(?!-)){32,16000})/g;
export const URL_PASSWORD =
  /:\/\/[^\s:/?#"'<>]{0,256}:([^\s/?#"'<>]{1,512}|(?!\d{1,5}[/?#]|port)[^\s"'<>@]{1,64})(?=@[\w[$-])/g;
/** Hosted MCP servers often take their key as a step of the path. */
export const URL_STEP = /\/([\w=-]{24,512})(?=\/(?:sse|mcp)\b)/g;
export const URL_TOKEN = /:\/\/([\w-]{20,512})(?=(?::\w{0,20})?@[\w[])/g;
export const URL_QUERY =
  /[?&](?:key|sig|signature|code|x-amz-signature|x-goog-signature)=([\w%+/=.~-]{16}[\w%+/=.~-]*)/gi;
export const WEBHOOK =
  /(?:hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}\/|discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/|api\.telegram\.org\/bot\d{1,16}:)([\w-]{20}[\w-]*)/g;
export const BEARER = /\b(?:[Bb]earer|Basic) {1,4}([\w.~+/=-]{12}[\w.~+/=-]*)/g;
export const STATED_KEY =
  /\b(?:(?:api|access|secret|private|admin|license) key|token|secret|clave(?: (?:de )?(?:api|acceso))?)(?: is| es)?:? ["'`]?([\w+/=-]{16}[\w+/=-]*)/gi;
export const STATED_PASSWORD = /\b(?:password is|contraseña es):? ["'`]?([^\s"'`,;]{5,128}[^\s"'`,;.)])/gi;
export const USER_FLAG = /(?:^|\s)(?:-u|--user)[ =]["']?[\w.@-]{1,128}:([^\s"']{1,512})/g;
