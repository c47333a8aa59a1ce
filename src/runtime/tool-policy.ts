import type { ToolPolicy } from "./ai-sdk/define-tool.ts";
import { type BoundVariables, enforceArguments } from "./ai-sdk/enforce-arguments.ts";
import { limitToolOutput } from "./ai-sdk/limit-output.ts";
import type { GetClient } from "./session/request.ts";

export { parseBoundValue } from "./policy/bound-values.ts";

type JsonValue = string | number | boolean | null | readonly JsonValue[] | { readonly [key: string]: JsonValue };

/** The keys of `mcpin.json` that concern one tool's arguments and results, with globs resolved. */
export interface PolicySettings<Bound extends string, Hidden extends string> {
  /** A constant for each bound argument, or a function that reads the connection's variables for each call. */
  bind?: Record<Bound, JsonValue | BoundVariables>;
  hide?: readonly Hidden[];
  /** A JSON Schema for each constrained argument. */
  constraints?: Record<string, JsonValue>;
  /** The tool's other arguments whose names differ from one of the above only in case or separators. */
  allow?: readonly string[];
  maxResultCharacters?: number;
}

/**
 * Creates the `policy` member of a tool. Its bound and hidden arguments are removed from the tool's input type.
 * @param getClient Returns the client whose connection supplies the variables. An injected client's are `process.env`.
 * @param settings The policy.
 */
export function definePolicy<Bound extends string = never, Hidden extends string = never>(
  getClient: GetClient,
  settings: PolicySettings<Bound, Hidden>,
): ToolPolicy<NoInfer<Bound | Hidden>> {
  const { bind = {}, hide = [], constraints, allow, maxResultCharacters } = settings;
  const removedArguments = [...(Object.keys(bind) as Bound[]), ...hide];
  const rules = { reject: removedArguments, constraints, allow };
  return {
    removedArguments,
    wrapTool(tool) {
      const hasRules = removedArguments.length > 0 || constraints !== undefined;
      const enforcingTool = hasRules ? enforceArguments(tool, getClient, rules, bind) : tool;
      return maxResultCharacters === undefined ? enforcingTool : limitToolOutput(enforcingTool, maxResultCharacters);
    },
  };
}
