#compdef weft

_arguments -S -A '-*' \
  '*-e+[run CODE]:code: ' \
  '*-p+[print the value of JavaScript CODE]:code: ' \
  '*-l+[require a Lua module]:module: ' \
  '-i[enter the REPL after the script]' \
  '-v[show the version]' \
  '-E[ignore LUA_INIT and LUA_PATH]' \
  '-W[turn on warnings in Lua]' \
  '--lang=-[the language of -e, standard input and the REPL]:choice:(lua js)' \
  '--input-type=-[how JavaScript is read]:choice:(commonjs module script)' \
  '*--preload=-[run a file first]:file:_files' \
  '--max-heap=-[limit memory]:size: ' \
  '--max-time=-[limit elapsed time]:seconds: ' \
  '--seed=-[make random numbers repeat]:number: ' \
  '--log=-[write diagnostics]:level:(trace debug info warn error critical off)' \
  '--version[show the version]' \
  '--help[list the options]' \
  '--help-dev[list the options for work on weft]' \
  '--compare=-[run under each --jit setting and compare]::runs: ' \
  '--jit=-[the highest tier]:choice:(on baseline off)' \
  '--explain[say what the optimizer did badly]' \
  '--stats=-[compiler and heap figures]::file:_files' \
  '*--sample=-[profile by sampling]::file:_files' \
  '*--profile=-[profile by tracing every call]::file:_files' \
  '--heap-snapshot=-[write the heap at exit]:file:_files' \
  '--perf[name compiled code for Linux perf]' \
  '--debug[run under the terminal debugger]' \
  '--attach=-[debug a running weft]:pid:_pids' \
  '--dap[serve the Debug Adapter Protocol]' \
  '--debug-listen=-[serve it on a port]:port: ' \
  '--debug-wait[wait for the debugger]' \
  '1:script:_files -g "*.(lua|js|cjs|mjs)(-.)"' \
  '*:argument:_files'
