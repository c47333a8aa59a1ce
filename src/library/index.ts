export type { Catalog, MalformedTool, ToolAnnotations, ToolDefinition } from "../catalog/catalog.ts";
export { type Change, type ChangeClass, compareCatalogs, isDrift } from "../catalog/drift/compare-catalogs.ts";
export type { Declaration, ServerEntry } from "../config/declaration.ts";
export type { AllDeclarations, ConfigProblem } from "../config/find-server.ts";
export type { Policy, ToolOverride } from "../config/policy/policy.ts";
export { type Lock, type LockedTool, lockedCatalog } from "../lock/lock.ts";
export { readLockAtPath as readLock } from "../lock/select-lock.ts";
export { resultToText, type ToolResult } from "../runtime/core/content.ts";
export { type ErrorCode, type ErrorReason, isMcpinError, McpinError } from "../runtime/errors.ts";
export { addCallListener, type CallEvent } from "../runtime/instrumentation/call-listeners.ts";
export type { InputAnswer, InputHandler, InputRequest } from "../runtime/session/pending-request.ts";
export type { Progress, RequestOptions } from "../runtime/session/request.ts";
export type { ApprovalHandler, ApprovalRequest } from "../tools/approval.ts";
export {
  type CallOptions,
  type ConnectOptions,
  connect,
  type InlineServer,
  type ListOptions,
  type Server,
} from "./connect.ts";
export { type ConfigOptions, loadConfig } from "./load-config.ts";
