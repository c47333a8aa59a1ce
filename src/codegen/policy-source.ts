import { parseTemplate, type Variable } from "../config/template.ts";
import type { BoundValue } from "../policy/effective-policy.ts";
import type { ArgumentRules } from "../runtime/policy/argument-rules.ts";
import type { Privilege } from "../runtime/policy/privilege.ts";
import { renderObject, renderPropertyKey, renderQuotedString, renderValue } from "./literals.ts";
import type { Layout, ModuleWriter } from "./module-writer.ts";
import { renderEnvCall, renderProjectFile, renderTemplateParts } from "./template-source.ts";

/** The parts of a policy that are generated into one tool's file. It is plain JSON. */
export interface FilePolicy {
  description?: string | undefined;
  bind?: Record<string, Omit<BoundValue, "declaration">> | undefined;
  rules?: ArgumentRules | undefined;
  requireApproval?: boolean | undefined;
  privilege?: Privilege | undefined;
  maxResultCharacters?: number | undefined;
}

/** The members of a tool that carry its policy. Each is independent of the others, so that it merges with any edit. */
export function renderPolicyMembers(policy: FilePolicy, writer: ModuleWriter, layout: Layout): string[] {
  const { bind = {}, rules: { reject = [], constraints = {}, allow } = {}, privilege, maxResultCharacters } = policy;
  const imports = { policy: new Set(["definePolicy"]), directories: new Set<string>() };
  const hide = reject.filter((argument) => !Object.hasOwn(bind, argument));

  function renderBoundValue({ value, isJsonText }: Omit<BoundValue, "declaration">): string {
    const variables: string[] = [];
    let readsEnv = false;
    const renderVariable = (variable: Variable): string => {
      variables.push(variable.name);
      const getter =
        variable.name === "workspaceFolder" ? "getProjectRoot" : variable.name === "userHome" && "getUserHome";
      readsEnv ||= !getter;
      if (!getter) return renderEnvCall(variable);
      imports.directories.add(getter);
      return `${getter}(${getter === "getProjectRoot" ? renderProjectFile(layout) : ""})`;
    };
    const code = renderValue(value, (text) => renderTemplateParts(parseTemplate(text), renderVariable));
    if (isJsonText) imports.policy.add("parseBoundValue");
    else if (variables.length === 0) return code;
    return `(${readsEnv ? "env" : ""}) => (${isJsonText ? `parseBoundValue(${code})` : code})`;
  }

  const settings = [
    ...renderMapSetting("bind", bind, renderBoundValue),
    ...(hide.length > 0 ? [`hide: ${renderValue(hide, renderQuotedString)}`] : []),
    ...renderMapSetting("constraints", constraints, (schema) => renderValue(schema)),
    ...(allow ? [`allow: ${renderValue(allow)}`] : []),
    ...(maxResultCharacters === undefined ? [] : [`maxResultCharacters: ${maxResultCharacters}`]),
  ];
  if (settings.length > 0) writer.importRuntime([...imports.policy], "tool-policy");
  writer.importRuntime([...imports.directories].sort(), "stdio-directories");
  return [
    ...(privilege ? [`privilege: ${renderQuotedString(privilege)}`] : []),
    ...(settings.length > 0 ? [`policy: definePolicy(getClient, ${renderObject(settings)})`] : []),
    ...(policy.requireApproval ? ["needsApproval: true"] : []),
  ];
}

function renderMapSetting<Value>(
  key: string,
  values: Record<string, Value>,
  renderItem: (value: Value) => string,
): string[] {
  const members = Object.entries(values).map(([name, value]) => `${renderPropertyKey(name)}: ${renderItem(value)}`);
  return members.length > 0 ? [`${key}: ${renderObject(members)}`] : [];
}
