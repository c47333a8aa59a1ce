export type { InputAnswer, InputHandler, InputRequest } from "../runtime/session/pending-request.ts";
export type { Permission, ToolContext, VoiceContext, VoiceTool } from "./contract.ts";
export { type BeforeLLMCall, exactSchemas } from "./exact-schemas.ts";
export { McpVoice } from "./mcp-voice.ts";
export type { McpVoiceOptions, VoiceBinding } from "./options.ts";
