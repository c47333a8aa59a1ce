import type { ErrorCode } from "../runtime/errors.ts";

export const EXIT_CODES: Readonly<Record<ErrorCode, number>> = {
  tool_error: 1,
  io_error: 1,
  usage: 2,
  unreachable: 3,
  sign_in_needed: 4,
  outcome_unknown: 5,
  drift: 6,
  denied: 7,
  interrupted: 130,
};
