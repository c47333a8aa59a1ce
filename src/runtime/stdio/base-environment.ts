const BASE_VARIABLES = new Set(
  [
    "PATH PATHEXT COMSPEC SHELL TERM SYSTEMROOT SYSTEMDRIVE WINDIR PROGRAMFILES PROGRAMDATA PROCESSOR_ARCHITECTURE",
    "HOME USER LOGNAME USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA",
    "XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR",
    "LANG LANGUAGE TZ TMPDIR TMP TEMP",
    "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY",
    "NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE",
    "DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_SESSION_TYPE",
    "DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_TLS DOCKER_TLS_VERIFY DOCKER_API_VERSION",
    "DOCKER_DEFAULT_PLATFORM CONTAINER_HOST CONTAINER_CONNECTION",
    "NPM_CONFIG_CAFILE PIP_CERT UV_NATIVE_TLS",
  ].flatMap((group) => group.split(" ")),
);

// Listed by name, because package runners add many other `npm_config_*` variables, and those include auth tokens.
const REGISTRY_VARIABLE =
  /^(?:P?NPM_CONFIG_(?:@[^:]+:)?REGISTRY|(?:YARN|BUN_CONFIG|COREPACK_NPM)_REGISTRY|YARN_NPM_REGISTRY_SERVER|(?:PIP|UV)_(?:EXTRA_)?INDEX_URL|UV_(?:DEFAULT_)?INDEX|GOPROXY)$/;
const URL_CREDENTIALS = /(https?:\/\/)[^\s/]*@/gi;

/** Selects the variables of `parentEnv` that every server inherits. Registry URLs are passed without their credentials. */
export function getBaseEnvironment(parentEnv: Readonly<Record<string, string | undefined>>): Record<string, string> {
  const baseEnv: Record<string, string> = {};
  for (const [name, value] of Object.entries(parentEnv)) {
    if (value === undefined) continue;
    // Names are case-insensitive on Windows, and proxy and npm variables are on every platform.
    const upperCaseName = name.toUpperCase();
    if (BASE_VARIABLES.has(upperCaseName) || name.startsWith("LC_")) baseEnv[name] = value;
    // Omitting the variable instead would make the server install from the public registry.
    else if (REGISTRY_VARIABLE.test(upperCaseName)) baseEnv[name] = value.replace(URL_CREDENTIALS, "$1");
  }
  return baseEnv;
}
