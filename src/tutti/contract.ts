// The parts of Tutti's contract that the voice uses. They are structural, so mcpin does not depend on Tutti.

/** A permission that an agent must grant before it may use a voice. */
export type Permission = "network" | "filesystem" | "shell" | "browser";

/** The context that Tutti passes to `setup` on every run. */
export interface VoiceContext {
  session_id: string;
  agent_name: string;
}

/** The context that Tutti passes to each tool call. */
export interface ToolContext extends VoiceContext {
  /** Present if the run was started with a user ID. */
  user_id?: string;
}

/** A tool as Tutti runs it. */
export interface VoiceTool {
  name: string;
  description: string;
  /** The parts of a Zod 3 schema that Tutti uses: `_def`, and `parse`, which returns the input of `execute` or throws. */
  // biome-ignore lint/suspicious/noExplicitAny: no other type is assignable to the ZodType of Tutti's own copy of Zod
  readonly parameters: any;
  /** Never rejects: a failure is a result with `is_error`. */
  execute(input: unknown, context: ToolContext): Promise<{ content: string; is_error: boolean }>;
  destructive?: boolean;
}

/** The part of a request to the model that the hook reads. */
export interface ChatRequest {
  tools?: { name: string; description: string; input_schema: Record<string, unknown> }[];
}
