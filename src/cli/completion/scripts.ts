import type { Context } from "../context.ts";

// Candidates contain server text, so no script evaluates them: `compgen -W`, for example, would expand `$(...)`.
const SCRIPTS = {
  bash: `_mcpin() {
  local candidate
  COMPREPLY=()
  while IFS= read -r candidate; do
    printf -v candidate %q "$candidate"
    COMPREPLY+=("$candidate")
  done < <(mcpin __complete bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _mcpin mcpin
`,
  zsh: `#compdef mcpin
_mcpin() {
  local output="$(mcpin __complete zsh -- "\${(@Q)words[2,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)"
  if [[ -n $output ]]; then compadd -- "\${(@f)output}"; else _files; fi
}
if [[ $funcstack[1] == _mcpin ]]; then _mcpin; else compdef _mcpin mcpin; fi
`,
  fish: `function __mcpin_complete
    set -l tokens (commandline -opc)
    set -e tokens[1]
    set -l current (commandline -ct | string unescape)
    set -l candidates (mcpin __complete fish -- $tokens "$current" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\\n' $candidates
    else
        __fish_complete_path "$current"
    end
end
complete -c mcpin -f -a '(__mcpin_complete)'
`,
};

export async function runCompletionCommand(
  { shell }: { shell: keyof typeof SCRIPTS },
  context: Context,
): Promise<number> {
  context.stdout.write(SCRIPTS[shell]);
  return 0;
}
