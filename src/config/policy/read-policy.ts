import { type JsonObject, omitKeys } from "../../runtime/core/json.ts";
import { formatSuggestions } from "../../text/suggestions.ts";
import { OVERRIDE_FIELDS, POLICY_FIELDS, POLICY_KEYS, type Policy, type ToolOverride } from "./policy.ts";
import { readConstraint } from "./read-constraint.ts";
import { createPolicyError, type PolicyLocation, readField, readMembers, readObject } from "./read-field.ts";

// Nearly every entry has some of these, and comparing a key with each policy key is slow.
const COMMON_KEYS = ["command", "args", "env", "url", "headers", "vendor"];

/**
 * Reads the policy keys of a raw server entry. The result has only the keys that are set.
 * `label` names the server and its file in errors.
 */
export function readPolicy(raw: JsonObject, label: string): Policy {
  rejectSimilarKeys(omitKeys(raw, [...POLICY_KEYS, ...COMMON_KEYS]), POLICY_KEYS, label);
  rejectMisplacedKeys(raw, ["bind", "hide", "constraints"], 'under a tool\'s name in "toolOverrides"', label);
  rejectMisplacedKeys(raw, ["requirePinned"], "at the top level of mcpin.json", label);
  const keys = POLICY_KEYS.filter((key) => raw[key] !== undefined);
  return Object.fromEntries(
    keys.map((key) => {
      const location = { label, keys: [key] };
      const value = raw[key];
      return [
        key,
        key === "toolOverrides"
          ? readMembers(value, location, readOverride)
          : readField(value, POLICY_FIELDS[key], location),
      ];
    }),
  );
}

/** Reads `requirePinned` from the top level of the `mcpin.json` at `path`. */
export function readRequirePinned(config: JsonObject, path: string): boolean {
  rejectSimilarKeys(omitKeys(config, ["requirePinned", "mcpServers", "$schema"]), ["requirePinned"], path);
  rejectMisplacedKeys(config, POLICY_KEYS, "in a server's entry", path);
  const { requirePinned } = config;
  if (requirePinned === undefined) return false;
  return readField(requirePinned, { type: "boolean" }, { label: path, keys: ["requirePinned"] }) as boolean;
}

function readOverride(raw: unknown, overrideLocation: PolicyLocation): ToolOverride {
  return readMembers(raw, overrideLocation, (value, location, key) => {
    if (key === "constraints") return readMembers(value, location, readConstraint);
    // `readField` would quote a string, which may be a secret.
    if (key === "bind") return readObject(value, location);
    if (Object.hasOwn(OVERRIDE_FIELDS, key))
      return readField(value, OVERRIDE_FIELDS[key as keyof ToolOverride], location);
    const keys = Object.keys(OVERRIDE_FIELDS);
    const hint = formatSuggestions(key, keys) || ` Expected one of ${keys.join(", ")}.`;
    throw createPolicyError(location, `is not a field of an override.${hint}`);
  });
}

// Unknown keys are ignored, since other clients define their own, but a typo must not loosen a policy.
function rejectSimilarKeys(unknownFields: JsonObject, policyKeys: readonly string[], label: string): void {
  for (const key of Object.keys(unknownFields).filter((name) => unknownFields[name] !== undefined)) {
    const similarKey = policyKeys.find((policyKey) => formatSuggestions(policyKey, [key]) !== "");
    if (similarKey) throw createPolicyError({ label, keys: [key] }, `is not a field. Did you mean "${similarKey}"?`);
  }
}

function rejectMisplacedKeys(raw: JsonObject, keys: readonly string[], expectedLocation: string, label: string): void {
  const key = keys.find((candidate) => raw[candidate] !== undefined);
  if (key) throw createPolicyError({ label, keys: [key] }, `has no effect here. It belongs ${expectedLocation}.`);
}
