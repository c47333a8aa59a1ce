import { runBridge } from "./bridge/define.ts";
import { defineMcpin } from "./mcpin.ts";
import { createProgram, type Program } from "./program.ts";
import { defineMcpToAiSdk } from "./vendoring/define.ts";

/** Maps each executable of the package to a function from argv to an exit code. */
export const PROGRAMS = {
  mcpin: createProgram("mcpin", defineMcpin, { hasJsonErrors: true }),
  "mcp-to-ai-sdk": createProgram("mcp-to-ai-sdk", defineMcpToAiSdk),
  "skill-mcp-bridge": runBridge,
} satisfies Record<string, Program>;

export type ProgramName = keyof typeof PROGRAMS;
