#compdef berth
# Completion of berth for zsh.

_berth() {
  local -a lines candidates
  lines=("${(@f)$(${(Q)~words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  [[ $PREFIX != -*=* ]] || compset -P 1 '*='
  if [[ $lines[-1] == :0 ]]; then
    _files
  else
    candidates=(${${lines[1,-2]}/$'\t'/:})
    _describe berth candidates
  fi
}

# The file is either loaded from $fpath as the function itself, or sourced.
if [[ $funcstack[1] == _berth ]]; then
  _berth "$@"
else
  compdef _berth berth
fi
