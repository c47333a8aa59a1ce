import { McpinError } from "../runtime/errors.ts";
import type { VoiceContext, VoiceTool } from "./contract.ts";

interface Voice {
  name: string;
  tools: VoiceTool[];
}

// Tutti passes the same context object to every voice of a run.
const voicesByRun = new WeakMap<VoiceContext, Set<Voice>>();
const agentNamesByVoice = new WeakMap<Voice, Set<string>>();

/**
 * Registers a voice for an agent's run. Throws `duplicate_name` if another voice has a tool of the same name: Tutti
 * would route both tools' calls to the first, and an automatic rename would escape the agent's `requireApproval`.
 */
export function registerVoice(voice: Voice, run: VoiceContext): void {
  const voices = voicesByRun.getOrInsert(run, new Set());
  for (const otherVoice of voices) {
    const usedNames = new Set(otherVoice === voice ? [] : otherVoice.tools.map(({ name }) => name));
    const duplicate = voice.tools.find(({ name }) => usedNames.has(name));
    if (!duplicate) continue;
    throw new McpinError(
      "duplicate_name",
      `The voices "${otherVoice.name}" and "${voice.name}" of the agent "${run.agent_name}" both have a tool "${duplicate.name}". Give one of them a "prefix", or exclude the tool with "excludeTools".`,
      { tool: duplicate.name },
    );
  }
  voices.add(voice);
  agentNamesByVoice.getOrInsert(voice, new Set()).add(run.agent_name);
}

export function isRegisteredForAgent(voice: Voice, agentName: string): boolean {
  return agentNamesByVoice.get(voice)?.has(agentName) ?? false;
}
