const QUOTED_TEXT = /\\(.)|'([^']*)'?|"([^"]*)"?/gs;
const WORD_BREAK = /^[:=]+$/;

/** Converts `COMP_WORDS` to argv. Bash keeps the quotes, and splits a token such as a URL at `:` and `=`. */
export function parseBashTokens(tokens: readonly string[]): string[] {
  const argv: string[] = [];
  for (const [index, token] of tokens.entries()) {
    const previousToken = tokens[index - 1] ?? "";
    const text = token.replace(QUOTED_TEXT, "$1$2$3");
    const isContinuation = WORD_BREAK.test(token) || WORD_BREAK.test(previousToken) || previousToken === "@";
    argv.push(isContinuation ? (argv.pop() ?? "") + text : text);
  }
  return argv;
}
