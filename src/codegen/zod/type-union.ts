/**
 * A TypeScript type as the members of a union, or `undefined` for `unknown`. Members are kept free of duplicates and of
 * literals that a primitive type subsumes, because typescript-eslint reports those.
 */
export type TypeUnion = readonly string[] | undefined;

const PRIMITIVE_TYPE = /^(?:string|number|boolean|null)$/;

export function renderUnion(members: TypeUnion): string {
  return members ? members.join(" | ") || "never" : "unknown";
}

export function uniteTypes(types: readonly TypeUnion[]): TypeUnion {
  if (types.includes(undefined)) return undefined;
  const members = new Set(types.flat() as string[]);
  return [...members].filter((member) => !isSubsumedLiteral(member, members));
}

export function intersectTypes(a: TypeUnion, b: TypeUnion): TypeUnion {
  if (!a || !b) return a ?? b;
  const [membersOfA, membersOfB] = [new Set(a), new Set(b)];
  const commonMembers = [
    ...a.filter((member) => membersOfB.has(member) || isSubsumedLiteral(member, membersOfB)),
    ...b.filter((member) => isSubsumedLiteral(member, membersOfA)),
  ];
  const [remainingA, remainingB] = [membersOfA.difference(membersOfB), membersOfB.difference(membersOfA)].map(
    (members) => [...members].filter((member) => !isPrimitiveType(member)),
  ) as [string[], string[]];
  const hasIntersection = remainingA.length > 0 && remainingB.length > 0;
  return uniteTypes([
    commonMembers,
    hasIntersection ? [`(${renderUnion(remainingA)}) & (${renderUnion(remainingB)})`] : [],
  ]);
}

/** Whether `member` is a primitive type or a literal type. */
export function isPrimitiveType(member: string): boolean {
  return PRIMITIVE_TYPE.test(member) || getLiteralBaseType(member) !== undefined;
}

function isSubsumedLiteral(member: string, members: ReadonlySet<string>): boolean {
  return members.has(getLiteralBaseType(member) ?? "");
}

function getLiteralBaseType(member: string): string | undefined {
  if (member === "true" || member === "false") return "boolean";
  return member.startsWith('"') ? "string" : /^[-\d]/.test(member) ? "number" : undefined;
}
