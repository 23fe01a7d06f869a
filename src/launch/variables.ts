/** What a variable's value can do to the program that is started. */
export type Influence = 'loads-code' | 'chooses-source' | 'chooses-files';

const anyOf = (names: string): RegExp => new RegExp(`^(?:${names.split(/\s+/).join('|')})$`, 'i');

const VARIABLES: [Influence, RegExp][] = [
  [
    'loads-code',
    anyOf(`NODE_OPTIONS BUN_OPTIONS LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES GCONV_PATH BASH_ENV BASH_FUNC_.* PS4
      PYTHONSTARTUP PYTHONBREAKPOINT PERL5OPT PERL5DB RUBYOPT _?JAVA_OPTIONS JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS JAVA_OPTS
      DOTNET_STARTUP_HOOKS CORECLR_PROFILER_PATH GIT_SSH(_COMMAND)? GIT_ASKPASS GIT_PROXY_COMMAND GIT_EXTERNAL_DIFF
      GIT_CONFIG_(VALUE_\\d+|PARAMETERS) npm_config_(node[_-]options|script[_-]shell|shell|call|git)`),
  ],
  [
    'chooses-source',
    anyOf(`(npm|pnpm)_config_(.*registry|package) (YARN_NPM|BUN_CONFIG|COREPACK_NPM|YARN)_REGISTRY(_SERVER)? JSR_URL
      (PIP|UV)_((EXTRA_)?INDEX(_URL)?|DEFAULT_INDEX|FIND_LINKS) UV_PYTHON_INSTALL_MIRROR GOPROXY`),
  ],
  [
    'chooses-files',
    anyOf(`PATH PATHEXT COMSPEC SHELL HOME USERPROFILE XDG_(CONFIG|DATA|CACHE)_HOME ENV ZDOTDIR SHELLOPTS LD_LIBRARY_PATH
      DYLD_\\w+ NODE_PATH PYTHON(PATH|HOME|USERBASE|WARNINGS|PYCACHEPREFIX) VIRTUAL_ENV CONDA_PREFIX PERL5?LIB RUBYLIB
      GEM_(HOME|PATH) BUNDLE_GEMFILE CLASSPATH JAVA_HOME PHPRC PHP_INI_SCAN_DIR PSModulePath GOFLAGS OPENSSL_CONF DENO_DIR
      DOCKER_(HOST|CONTEXT|CONFIG) CONTAINER_HOST GIT_(EXEC_PATH|CONFIG_\\w+) PIP_(CONFIG_FILE|REQUIREMENT|CONSTRAINT)
      UV_(PYTHON|CONFIG_FILE|ENV_FILE|PROJECT(_ENVIRONMENT)?|WORKING_DIR|CACHE_DIR|TOOL_DIR|OVERRIDE|CONSTRAINT)
      npm_config_((user|global)config|prefix|cache)`),
  ],
];

export function influenceOf(variable: string): Influence | undefined {
  return VARIABLES.find(([, names]) => names.test(variable))?.[0];
}

/** Whether the same command can run other code when this variable has another value. */
export function changesWhatRuns(variable: string): boolean {
  return influenceOf(variable) !== undefined;
}
