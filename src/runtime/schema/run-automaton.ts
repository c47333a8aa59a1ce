import { ACCEPTING_STATE, type Automaton, type State } from "./build-automaton.ts";

// Steps are counted instead of time, so that a value gets the same result on every machine and entry point.
const MAX_STEP_COUNT = 2_000_000;
const BASE_STEP_LIMIT = 5000;
const STEP_LIMIT_PER_CHARACTER = 500;
const ASCII_SIZE = 128;
const CODE_POINT_COUNT = 0x110000;

/** A DFA state: the NFA states that are active at one index. Transitions are computed on first use. */
interface StateSet {
  consumingStates: State[];
  isAccepting: boolean;
  /** By code point, for ASCII at an index where no assertion holds. */
  asciiTransitions: (StateSet | undefined)[];
  otherTransitions: Map<number, StateSet>;
}

interface Budget {
  remainingSteps: number;
}

/** Whether `text` contains a match, in time linear in its length. Returns `undefined` if the step limit is exceeded. */
export function runAutomaton(automaton: Automaton, text: string): boolean | undefined {
  const budget = { remainingSteps: Math.min(MAX_STEP_COUNT, BASE_STEP_LIMIT + STEP_LIMIT_PER_CHARACTER * text.length) };
  const hasMatch = scanText(automaton, text, budget);
  return budget.remainingSteps < 0 ? undefined : hasMatch;
}

/** Stops at the first match, unless `matchEnds` is passed: then it records every index at which a match ends. */
function scanText(automaton: Automaton, text: string, budget: Budget, matchEnds?: Uint8Array): boolean {
  const { isReversed } = automaton;
  const getMask = createMaskReader(automaton, text, budget);
  const getStateSet = createStateSetCache(automaton, budget);
  const endIndex = isReversed ? 0 : text.length;
  let index = isReversed ? text.length : 0;
  let current = getStateSet([], getMask(index));
  while (budget.remainingSteps >= 0) {
    if (current.isAccepting) {
      if (!matchEnds) return true;
      matchEnds[index] = 1;
    }
    if (index === endIndex) break;
    const codePoint = isReversed ? getCodePointBefore(text, index) : (text.codePointAt(index) as number);
    index += (isReversed ? -1 : 1) * (codePoint > 0xffff ? 2 : 1);
    const mask = getMask(index);
    const key = mask * CODE_POINT_COUNT + codePoint;
    let next = key < ASCII_SIZE ? current.asciiTransitions[key] : current.otherTransitions.get(key);
    if (!next) {
      budget.remainingSteps -= current.consumingStates.length;
      next = getStateSet(consumeCodePoint(current, codePoint), mask);
      if (key < ASCII_SIZE) current.asciiTransitions[key] = next;
      else current.otherTransitions.set(key, next);
    }
    current = next;
  }
  return false;
}

/** Creates a function that returns the bit mask of the assertions that hold at an index. */
function createMaskReader({ assertions }: Automaton, text: string, budget: Budget): (index: number) => number {
  const [startMask, endMask] = (["^", "$"] as const).map((anchor) =>
    assertions.reduce((mask, assertion, bitIndex) => mask | (Number(assertion === anchor) << bitIndex), 0),
  ) as [number, number];
  const readers = assertions.flatMap((assertion, bitIndex) => {
    if (typeof assertion === "string") return [];
    if (assertion instanceof RegExp) return (index: number) => Number(matchesAt(assertion, text, index)) << bitIndex;
    const matchEnds = new Uint8Array(text.length + 1);
    scanText(assertion.automaton, text, budget, matchEnds);
    return (index: number) => ((matchEnds[index] as number) ^ Number(assertion.isNegated)) << bitIndex;
  });
  return (index) => {
    let mask = (index === 0 ? startMask : 0) | (index === text.length ? endMask : 0);
    for (const readBit of readers) mask |= readBit(index);
    return mask;
  };
}

/** Creates a function that returns the epsilon closure of `seeds` under an assertion mask. */
function createStateSetCache(
  { states, initialState }: Automaton,
  budget: Budget,
): (seeds: number[], mask: number) => StateSet {
  const cache = new Map<string, StateSet>();
  return (seeds, mask) => {
    // A match can start at any index.
    const closure = new Set(seeds).add(initialState);
    const consumingStates: State[] = [];
    for (const stateIndex of closure) {
      const state = states[stateIndex] as State;
      if (state.character) consumingStates.push(state);
      else if (state.assertionBit === undefined || state.assertionBit & mask)
        for (const successor of state.successors) closure.add(successor);
    }
    budget.remainingSteps -= closure.size;
    const key = Uint32Array.from(closure).sort().join();
    const stateSet = cache.get(key) ?? {
      consumingStates,
      isAccepting: closure.has(ACCEPTING_STATE),
      asciiTransitions: [],
      otherTransitions: new Map(),
    };
    cache.set(key, stateSet);
    return stateSet;
  };
}

function consumeCodePoint({ consumingStates }: StateSet, codePoint: number): number[] {
  const text = String.fromCodePoint(codePoint);
  return consumingStates.flatMap(({ character, successors }) =>
    matchesAt(character as RegExp, text, 0) ? successors : [],
  );
}

function matchesAt(stickyRegex: RegExp, text: string, index: number): boolean {
  stickyRegex.lastIndex = index;
  return stickyRegex.test(text);
}

function getCodePointBefore(text: string, index: number): number {
  const pair = text.codePointAt(index - 2) ?? 0;
  return pair > 0xffff ? pair : text.charCodeAt(index - 1);
}
