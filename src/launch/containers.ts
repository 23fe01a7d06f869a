import { CONTAINER_ENGINE, type Word } from './shell.js';
import { firstOperand, type Invocation, valuesOf } from './wrappers.js';

export interface Container {
  /** Those before the image: what follows it belongs to the server. */
  flags: Word[];
  image: Word | undefined;
}

export interface Mount extends Word {
  source: string;
  isReadOnly: boolean;
}

/** `docker run` has far more flags with a value than without, so these are the ones without. */
const TAKES_VALUE =
  /^(?!-[itdPq]+$|--(rm|interactive|tty|detach|init|privileged|read-only|publish-all|quiet|no-healthcheck|sig-proxy|oom-kill-disable|disable-content-trust|use-api-socket|replace|rmi|no-hosts|env-host|tls-verify|read-only-tmpfs)$)(-[itdPq]*[a-zA-Z]|--[\w-]+)$/;
const GLOBAL_TAKES_VALUE = /^(-[Hcl]|--(host|context|config|log-level|connection|url|namespace))$/;

export function containerOf({ program, args }: Invocation): Container | undefined {
  if (!CONTAINER_ENGINE.test(program)) return undefined;
  let verb = firstOperand(args, GLOBAL_TAKES_VALUE);
  if (args[verb]?.text === 'container') verb++;
  if (args[verb]?.text !== 'run' && args[verb]?.text !== 'create') return undefined;
  const image = firstOperand(args, TAKES_VALUE, verb + 1);
  return { flags: args.slice(verb + 1, image), image: args[image] };
}

export function mountsOf({ flags }: Container): Mount[] {
  const joined = flags
    .filter(({ text }) => /^-v[/~$]/.test(text))
    .map((word) => ({ ...word, text: word.text.slice(2) }));
  const volumes = [...valuesOf(flags, /^(-[itd]*v|--volume)$/), ...joined].map((word) => ({
    ...word,
    // Neither a drive's colon nor a placeholder's ends the source.
    source: /^((?:[a-z]:(?=[\\/]))?(?:\$?\{[^{}]{0,200}\}|[^:]){0,4096}):/i.exec(word.text)?.[1] ?? '',
    isReadOnly: /[:,]ro(,|$)/.test(word.text),
  }));
  const binds = valuesOf(flags, /^--mount$/).map((word) => ({
    ...word,
    source: /(?:^|,)(?:src|source)=([^,]*)/.exec(word.text)?.[1] ?? '',
    isReadOnly: /(^|,)(ro|readonly)(=true|=1)?(,|$)/.test(word.text),
  }));
  return [...volumes, ...binds];
}
