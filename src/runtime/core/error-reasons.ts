/** Each specific cause of a failure, with its public error code. */
export const ERROR_CODES = {
  /** The tool returned `isError`. */
  tool_failed: "tool_error",
  rpc_error: "tool_error",
  http_error: "tool_error",
  /** The tool ran, and its result does not match its output schema. */
  invalid_output: "tool_error",
  invalid_response: "tool_error",
  task_failed: "tool_error",
  elicitation_failed: "tool_error",

  invalid_arguments: "usage",
  /** A command-line option, an environment setting or an API parameter. */
  invalid_option: "usage",
  /** Stdin or a file of arguments. */
  invalid_input: "usage",
  invalid_config: "usage",
  /** A policy key is malformed, or names a tool or an argument that does not exist. */
  invalid_policy: "usage",
  /** A call supplies a bound or hidden argument, or violates a constraint. */
  policy_violation: "usage",
  /** The project sets `requirePinned`, and the server has no lock. */
  unpinned_server: "usage",
  invalid_tool: "usage",
  unknown_server: "usage",
  unknown_tool: "usage",
  unknown_prompt: "usage",
  disabled_server: "usage",
  duplicate_name: "usage",
  missing_variable: "usage",
  missing_file: "usage",
  missing_lock: "usage",
  /** A declaration runs a pinned server in another way than the one that was pinned. */
  lock_mismatch: "usage",
  unreadable_file: "usage",
  untrusted_file: "usage",
  corrupt_file: "usage",
  newer_format: "usage",
  /** A file or directory that mcpin did not write is at an output path. */
  path_conflict: "usage",
  unsupported_project: "usage",
  /** A package runner's command, or one of its dependencies, cannot have a package lock. */
  unsupported_package: "usage",
  runtime_version_mismatch: "usage",
  message_too_large: "usage",
  connection_closed: "usage",
  insecure_url: "usage",
  oauth_misconfigured: "usage",

  start_failed: "unreachable",
  /** npm or uv could not resolve, download or verify a server's packages. */
  install_failed: "unreachable",
  connect_failed: "unreachable",
  startup_timeout: "unreachable",
  /** The session had ended before the server accepted the request. */
  stale_session: "unreachable",
  /** A request without side effects got no response. */
  no_response: "unreachable",
  server_stopped: "unreachable",
  daemon_unavailable: "unreachable",
  authorization_server_unavailable: "unreachable",

  unauthorized: "sign_in_needed",
  missing_token: "sign_in_needed",
  login_failed: "sign_in_needed",

  timeout: "outcome_unknown",
  connection_lost: "outcome_unknown",
  missing_response: "outcome_unknown",

  /** A tool that is pinned as read-only or non-destructive has lost that status, or is no longer listed. */
  privilege_drift: "drift",

  approval_declined: "denied",
  /** The call needs approval, and there is nobody to ask. */
  approval_unavailable: "denied",

  write_failed: "io_error",
  aborted: "interrupted",
  /** A client of `mcpin serve` was asked for input or approval, and continues the call in a new request. */
  input_required: "interrupted",
} as const;

export type ErrorReason = keyof typeof ERROR_CODES;
