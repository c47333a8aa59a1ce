import { getCalleeName, getKey } from "./similarity.ts";
import { createParser, getChild, getChildList, getNodeText, type Node, type SourceFile } from "./syntax-tree.ts";

const POLICY_MEMBERS = ["privilege", "policy", "needsApproval"];

/**
 * Describes the first edit to a tool file that keeps a generated policy member from applying. A `needsApproval`
 * function is the application's own decision.
 */
export function findPolicyEdit(baseText: string, localText: string): string | undefined {
  const [base, local] = [baseText, localText].map(createParser());
  if (!base || !local) return undefined;
  const members = listProperties(base, "execute")
    .flatMap(({ parent }) => getChildList(parent, "properties"))
    .filter((member, _, siblings) => POLICY_MEMBERS.includes(getKey(member) ?? "") && siblings.some(isShorthandOutput));
  const changedMember = members.find((member) => !listProperties(local, getKey(member)).some(isEquivalentTo(member)));
  if (changedMember) return `lacks the generated \`${getKey(changedMember)}\` of its tool, or has changed it`;
  const calls = local.leaves.flatMap(({ parent }) => (parent && getCalleeName(parent) === "callTool" ? parent : []));
  const needsOptions = members.some((member) => getKey(member) !== "needsApproval");
  return needsOptions && calls.length > 0 && !calls.some(passesOptions)
    ? "does not pass the options of `execute` to `callTool`, as in `{ ...options }`"
    : undefined;
}

function listProperties(file: SourceFile, key: string | undefined): Node[] {
  return file.leaves.flatMap(({ type, value, parent }) =>
    type === "Key" && value === key && parent?.type === "Property" ? parent : [],
  );
}

// This distinguishes the generated tool from a schema with an argument named `execute`.
function isShorthandOutput(member: Node): boolean {
  return getKey(member) === "toModelOutput" && getChild(member, "value")?.type === "Identifier";
}

function isEquivalentTo(generated: Node): (member: Node) => boolean {
  return (member) =>
    member.id === generated.id ||
    (getKey(member) === "needsApproval" && getNodeText(getChild(member, "value") as Node) !== "false");
}

function passesOptions(call: Node): boolean {
  const options = getChildList(call, "arguments")[3];
  return options?.type === "ObjectExpression"
    ? getChildList(options, "properties").some(({ type }) => type === "SpreadElement")
    : options !== undefined && options.value !== "undefined";
}
