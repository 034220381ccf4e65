# fish completion for evsim

complete -c evsim -n __fish_use_subcommand -a run -d 'Print what a scenario logs'
complete -c evsim -n __fish_use_subcommand -a trace -d 'Show what happens, step by step'
complete -c evsim -n __fish_use_subcommand -a compile -d 'Print the event list'
complete -c evsim -n __fish_use_subcommand -a explore -d 'List every order that can happen'
complete -c evsim -n __fish_use_subcommand -a check -d 'Judge the expectations'
complete -c evsim -n __fish_use_subcommand -a why -d 'Explain why one line comes before another'
complete -c evsim -n __fish_use_subcommand -a match -d 'Find a schedule that prints a log'
complete -c evsim -n __fish_use_subcommand -a compare -d 'Set hosts, or two files, side by side'
complete -c evsim -n __fish_use_subcommand -a export -d 'Write a scenario as plain JavaScript'
complete -c evsim -n __fish_use_subcommand -a test -d 'Find the flaky tests of a project'
complete -c evsim -n __fish_use_subcommand -a playground -d 'Write the playground, one page that works offline'
complete -c evsim -n __fish_use_subcommand -l version -d 'Show the version'

set -l seen __fish_seen_subcommand_from

complete -c evsim -s h -l help -d 'Show help'
complete -c evsim -n "not $seen test playground" -l host -x -a 'browser chromium firefox node node18 node20 node26' -d 'Whose rules to follow'
complete -c evsim -n "not $seen test playground" -l module -d 'Treat the script as an ES module'
complete -c evsim -n "not $seen compile playground" -l jitter -x -d 'How far the thread may fall behind'
complete -c evsim -n "not $seen compile playground" -l late -x -d 'On real Node, how late events may be'
complete -c evsim -n "not $seen compile test playground" -l until -x -d 'End the run at this virtual time'
complete -c evsim -n "not $seen compile playground" -l faults -x -d 'Let this many requests of a run fail'
complete -c evsim -n "not $seen compile test playground" -l runtime -x -a 'quickjs node' -d 'What runs a script'
complete -c evsim -n "not $seen compile test playground" -l allow-addons -d 'Let a script load native addons'
complete -c evsim -n "not $seen compile test playground" -l max-steps -x -d 'Limit the callbacks and loop passes'
complete -c evsim -n "not $seen compile test playground" -l max-states -x -d 'Limit the states in a search'
complete -c evsim -n "not $seen compile test playground" -l max-memory -x -d 'Limit the memory'
complete -c evsim -n "not $seen compile playground" -l timeout -x -d 'Limit the real time'
complete -c evsim -n "not $seen compile explore check match compare playground" -l schedule -x -d 'Follow a schedule'

complete -c evsim -n "$seen trace" -l format -x -a 'text jsonl perfetto mermaid svg html' -d Format
complete -c evsim -n "$seen explore" -l format -x -a 'text json html' -d Format
complete -c evsim -n "$seen check" -l format -x -a 'text tap junit' -d Format
complete -c evsim -n "$seen match" -l format -x -a 'text json' -d Format
complete -c evsim -n "$seen export" -l format -x -a 'js html' -d Format
complete -c evsim -n "$seen test" -l format -x -a 'text json junit' -d Format
complete -c evsim -n "$seen trace explore check export test playground" -s o -l output -r -d 'Write to a file'
complete -c evsim -n "$seen check" -s j -l jobs -x -d 'Use several cores'
complete -c evsim -n "$seen check" -l margin -d 'Find the smallest stall that would break each claim'
complete -c evsim -n "$seen check" -l strict -d 'Make warnings fail'
complete -c evsim -n "$seen check" -l keep-going -d 'Settle every claim, even after one has failed'
complete -c evsim -n "$seen explore check why compare test" -l runs -x -d 'Only sample this many runs'
complete -c evsim -n "$seen explore check why compare test" -l seed -x -d 'Sample other runs'
complete -c evsim -n "$seen explore" -l paints -d 'Tell outcomes apart by what a page shows too'
complete -c evsim -n "$seen match" -l ignore -x -d 'Leave out the lines of the log that match'
complete -c evsim -n "$seen match" -l strip -x -d 'Take what matches off the start of each line'
complete -c evsim -n "$seen test" -l pages -r -d 'Write a page for each flaky run to this folder'
complete -c evsim -n "$seen test" -l allow -x -d 'Let runs connect to this host'
