import { compileAtom, type Lookaround, type PatternAtom, type PatternNode } from "./parse-pattern.ts";

const MAX_NODE_COUNT = 20_000;
// The assertions that hold at an index are one bit mask, and each lookaround costs a pass over the input.
const MAX_ASSERTION_COUNT = 16;

/** The index of the accepting state in `Automaton.states`. */
export const ACCEPTING_STATE = 0;

/** A state consumes a `character`, requires the assertion at `assertionBit`, or only branches. */
export interface State {
  character?: RegExp;
  assertionBit?: number;
  successors: number[];
}

/** `^` and `$` outside multiline mode are distinct cases, because they need no access to the input. */
export type Assertion = "^" | "$" | RegExp | { automaton: Automaton; isNegated: boolean };

/** A Thompson NFA. That of a lookahead is reversed, so that one pass finds every index at which it holds. */
export interface Automaton {
  states: State[];
  initialState: number;
  assertions: Assertion[];
  isReversed: boolean;
}

/** Returns `undefined` if the pattern has a backreference, or exceeds the size limit once repetitions are expanded. */
export function buildAutomaton(root: PatternNode): Automaton | undefined {
  const atoms = new Map<string, RegExp>();
  let nodeCount = 0;
  let assertionCount = 0;
  let isSupported = true;

  const getAtomRegex = (atom: PatternAtom): RegExp => {
    const regex = atoms.get(getAtomKey(atom)) ?? compileAtom(atom);
    atoms.set(getAtomKey(atom), regex);
    return regex;
  };

  function createAssertion(node: PatternAtom | Lookaround): Assertion {
    if (node.kind === "lookaround")
      return { automaton: buildStates(node.body, node.isAhead), isNegated: node.isNegated };
    return (node.source === "^" || node.source === "$") && !node.flags.includes("m") ? node.source : getAtomRegex(node);
  }

  function buildStates(body: PatternNode, isReversed: boolean): Automaton {
    const states: State[] = [{ successors: [] }];
    const assertions: Assertion[] = [];
    const assertionBits = new Map<unknown, number>();
    const addState = (state: State): number => states.push(state) - 1;

    // Returns the state that matches `node` and continues at `next`.
    function addNode(node: PatternNode, next: number): number {
      isSupported &&= ++nodeCount <= MAX_NODE_COUNT && assertionCount <= MAX_ASSERTION_COUNT;
      if (!isSupported) return next;
      switch (node.kind) {
        case "backreference":
          isSupported = false;
          return next;
        case "character":
          return addState({ character: getAtomRegex(node), successors: [next] });
        case "assertion":
        case "lookaround": {
          const key = node.kind === "lookaround" ? node : getAtomKey(node);
          if (!assertionBits.has(key)) {
            assertionCount++;
            assertionBits.set(key, 1 << (assertions.push(createAssertion(node)) - 1));
          }
          return addState({ assertionBit: assertionBits.get(key) as number, successors: [next] });
        }
        case "sequence":
          return (isReversed ? node.terms : [...node.terms].reverse()).reduce(
            (state, term) => addNode(term, state),
            next,
          );
        case "alternation":
          return addState({ successors: node.branches.map((branch) => addNode(branch, next)) });
        case "repetition": {
          let state = next;
          if (node.max === Infinity) {
            const successors = [next];
            state = addState({ successors });
            successors.push(addNode(node.body, state));
          } else {
            for (let count = node.min; count < node.max && isSupported; count++)
              state = addState({ successors: [addNode(node.body, state), next] });
          }
          for (let count = 0; count < node.min && isSupported; count++) state = addNode(node.body, state);
          return state;
        }
      }
    }

    return { states, initialState: addNode(body, ACCEPTING_STATE), assertions, isReversed };
  }

  const automaton = buildStates(root, false);
  return isSupported ? automaton : undefined;
}

function getAtomKey({ source, flags }: PatternAtom): string {
  return `${flags}/${source}`;
}
