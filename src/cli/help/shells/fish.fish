# Completion of berth for fish.

function __berth_ask
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r -- '^~' $HOME $words[1])
    $program __complete $words[2..-1] "$typed" 2>/dev/null
end

function __berth_candidates
    set -l flag (commandline -ct | string match -r -- '^-[^=]*=')
    for candidate in (__berth_ask | string match -v -- ':*')
        printf '%s%s\n' "$flag" $candidate
    end
end

complete -c berth -e
complete -c berth --no-files --arguments '(__berth_candidates)'
complete -c berth --force-files --condition 'contains -- :0 (__berth_ask)'
