/** Resolves every conflict in `text` in favour of `side`. */
export const resolveConflicts = (text, side: "local" | "upstream") =>
  text.replace(/^<{7} yours\r?\n(.*?)^={7}\r?\n(.*?)^>{7} upstream\r?\n/gms, side === "local" ? "$1" : "$2");
