import { compileAtom, type PatternAtom, type PatternNode } from "./parse-pattern.ts";

const INPUT_LENGTHS = [100, 10_000, 100_000_000];
const BASE_STEP_LIMIT = 5000;
const STEP_LIMIT_PER_CHARACTER = 30;
const MAX_GROUP_REPETITIONS = 32;
const MAX_STACK_ENTRIES = 10_000;
const LITERAL = /^(?:\\([^\dA-Za-z])|([^.]))$/;
// A class that can match a surrogate pair has no fixed width, so V8 pushes a stack entry for each repetition.
const VARIABLE_WIDTH = /^\.$|^\[\^|\\[DSWpPu]|[^ -~]/;

/** Upper bounds for one attempt to match a node. */
interface Cost {
  stepCount: number;
  /** The number of times that the rest of the pattern is attempted. */
  pathCount: number;
}

const UNIT_COST: Cost = { stepCount: 1, pathCount: 1 };
const UNBOUNDED_COST: Cost = { stepCount: Infinity, pathCount: Infinity };

/**
 * Whether a backtracking engine matches the pattern in linear time and bounded stack space on every input.
 * The estimate is conservative: it returns `false` for many safe patterns, and the automaton matches those.
 */
export function isSafeForBacktracking(root: PatternNode): boolean {
  return INPUT_LENGTHS.every((length) => {
    const attemptCount = isAnchored(root) ? 1 : length;
    return attemptCount * estimateCost(root, length).stepCount <= BASE_STEP_LIMIT + STEP_LIMIT_PER_CHARACTER * length;
  });
}

function isAnchored(node: PatternNode | undefined): boolean {
  if (node?.kind === "sequence") return isAnchored(node.terms[0]);
  if (node?.kind === "alternation") return node.branches.every(isAnchored);
  return node?.kind === "assertion" && node.source === "^" && !node.flags;
}

function estimateCost(node: PatternNode, length: number, next?: PatternNode): Cost {
  switch (node.kind) {
    case "character":
    case "assertion":
      return UNIT_COST;
    case "backreference":
      return { stepCount: length, pathCount: 1 };
    case "lookaround":
      return UNBOUNDED_COST;
    case "sequence":
      return node.terms
        .map((term, index) => estimateCost(term, length, node.terms[index + 1] ?? next))
        .reduce(concatenateCosts, UNIT_COST);
    case "alternation":
      return node.branches.map((branch) => estimateCost(branch, length, next)).reduce(addCosts);
    case "repetition": {
      const { body, min, max } = node;
      if (body.kind === "character") {
        const usesStack = max !== Infinity || min > 1 || body.flags !== "" || VARIABLE_WIDTH.test(body.source);
        if (usesStack && max > MAX_STACK_ENTRIES) return UNBOUNDED_COST;
        const count = Math.min(max, length);
        return { stepCount: count + 1, pathCount: isDelimiter(next, body) ? 1 : Math.max(count - min, 0) + 1 };
      }
      if (max > MAX_GROUP_REPETITIONS) return UNBOUNDED_COST;
      const bodyCost = estimateCost(body, length);
      let cost = UNIT_COST;
      for (let count = max; count > 0; count--) {
        cost = concatenateCosts(bodyCost, cost);
        if (count > min) cost = addCosts(cost, UNIT_COST);
      }
      return cost;
    }
  }
}

// Whether `next` fails immediately wherever the repetition of `repeated` stops early.
function isDelimiter(next: PatternNode | undefined, repeated: PatternAtom): boolean {
  if (next?.kind === "assertion") return next.source === "$" && !next.flags;
  const literal = next?.kind === "character" && !next.flags && LITERAL.exec(next.source);
  return !!literal && !compileAtom(repeated).test((literal[1] ?? literal[2]) as string);
}

function concatenateCosts(first: Cost, second: Cost): Cost {
  return {
    stepCount: first.stepCount + first.pathCount * second.stepCount,
    pathCount: first.pathCount * second.pathCount,
  };
}

function addCosts(first: Cost, second: Cost): Cost {
  return { stepCount: first.stepCount + second.stepCount, pathCount: first.pathCount + second.pathCount };
}
