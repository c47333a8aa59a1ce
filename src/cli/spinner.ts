import { toSingleLine } from "../text/visible-text.ts";
import type { Context } from "./context.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_INTERVAL_MS = 100;
const MAX_LABEL_LENGTH = 70;
const CLEAR_LINE = "\r\u001b[K";

const spinners = new WeakMap<Context, { pauseCount: number; clear(): void }>();

/** Shows a spinner on the terminal until `operation` settles. It does not touch stdin or signal handlers, so Ctrl-C works as usual. */
export async function withSpinner<Result>(
  label: string | (() => string),
  operation: Promise<Result>,
  context: Context,
): Promise<Result> {
  const { stderr, terminal } = context;
  if (!terminal.stderr) return operation;
  let frameIndex = 0;
  let isVisible = false;
  const spinner = {
    pauseCount: 0,
    clear(): void {
      if (isVisible) stderr.write(CLEAR_LINE);
      isVisible = false;
    },
  };
  spinners.set(context, spinner);
  const timer = setInterval(() => {
    if (spinner.pauseCount > 0) return;
    const text = toSingleLine(typeof label === "string" ? label : label()).slice(0, MAX_LABEL_LENGTH);
    stderr.write(`${CLEAR_LINE}${FRAMES[frameIndex++ % FRAMES.length]} ${text}`);
    isVisible = true;
  }, FRAME_INTERVAL_MS);
  try {
    return await operation;
  } finally {
    clearInterval(timer);
    spinner.clear();
  }
}

/** Hides the spinner, if any, while `operation` writes to the terminal or prompts on it. */
export async function withoutSpinner<Result>(
  context: Context,
  operation: () => Result | PromiseLike<Result>,
): Promise<Result> {
  const spinner = spinners.get(context);
  if (!spinner) return operation();
  spinner.clear();
  spinner.pauseCount++;
  try {
    return await operation();
  } finally {
    spinner.pauseCount--;
  }
}
