import { listStatements } from "../referenced-names.ts";
import { getDeclaredName } from "../similarity.ts";
import { createParser } from "../syntax-tree.ts";
import { isMappedBack, matchRenames } from "./argument-conflicts.ts";
import { type Argument, createArgument, findKeyRestrictions, readArgumentTree } from "./argument-tree.ts";

/** An argument of the generated schema that the user's schema does not accept under that name. */
export interface RemovedArgument {
  /** The names from the root or, for a nested one, from the constant of a shared definition. */
  path: string[];
  /** `partial`: some union branch still declares it, or code that cannot be read may. */
  kind: "deleted" | "partial" | "renamed";
}

/** Compares the arguments of a tool file with those of its base. Returns `undefined` if either cannot be read. */
export function findRemovedArguments(baseText: string, localText: string): RemovedArgument[] | undefined {
  const [baseFile, localFile] = [baseText, localText].map(createParser());
  if (!baseFile || !localFile) return undefined;
  const generatedNames = new Set(listStatements(baseFile).map(getDeclaredName));
  const [base, local] = [baseFile, localFile].map((file) => readArgumentTree(file, generatedNames));
  if (!base || !local) return undefined;
  return [
    ...compareChildren(base.root, local.root, []),
    ...[...base.definitions].flatMap(([name, definition]) => {
      const localDefinition = local.definitions.get(name);
      return localDefinition ? compareChildren(definition, localDefinition, [name]) : [];
    }),
  ];
}

function compareChildren(baseParent: Argument, localParent: Argument, parentPath: string[]): RemovedArgument[] {
  const renames = matchRenames([baseParent, localParent, baseParent]);
  const isReadable = localParent.objects.length > 0 && !localParent.hasUnreadableKeys;
  return [...baseParent.children].flatMap(([name, base]): RemovedArgument[] => {
    const path = [...parentPath, name];
    const [baseProperty] = base.properties;
    const local = localParent.children.get(name) ?? createArgument();
    const { isExcluded, isOverridden } = findKeyRestrictions(localParent, name);
    if (!baseProperty || isOverridden) return [];
    if (!isExcluded && local.properties.length >= base.properties.length) return compareChildren(base, local, path);
    const renamed = renames.get(name);
    if (renamed && isMappedBack(baseProperty, renamed)) return [{ path, kind: "renamed" }];
    const isCertain = isReadable && (isExcluded || local.properties.length === 0);
    return [{ path, kind: isCertain ? "deleted" : "partial" }];
  });
}
