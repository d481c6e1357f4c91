# Completion of berth for bash.
# shellcheck shell=bash

_berth() {
  local line=${COMP_LINE:0:COMP_POINT} words lines program=berth
  # COMP_WORDS is also cut at = and :, so the line is split anew. The dot keeps an empty last word.
  # shellcheck disable=SC2162
  IFS=$' \t' read -a words <<<"$line."
  words[-1]=${words[-1]%.}
  [[ ${words[0]} != */* ]] || program=${words[0]/#\~/$HOME}
  mapfile -t lines < <("$program" __complete "${words[@]:1}" 2>/dev/null)
  COMPREPLY=()
  ((${#lines[@]})) || return 0
  [[ ${lines[-1]} != :0 ]] || compopt -o default
  unset 'lines[-1]'
  COMPREPLY=("${lines[@]%%$'\t'*}")
}

complete -F _berth berth
