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
  '--input-type=-[how JavaScript is read]:choice:(commonjs module script commonjs-typescript module-typescript)' \
  '*--preload=-[run a file first]:file:_files' \
  '*--wasi-dir=-[grant a folder to a .wasm program]:folder:_files -/' \
  '*--wasi-env=-[grant a variable to a .wasm program]:variable: ' \
  '--bundle=-[write one executable]:file:_files' \
  '*--bundle-include=-[add the files that match GLOB to the bundle]:glob:_files' \
  '*--bundle-exclude=-[leave a module out of the bundle]:module: ' \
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
  '*--sample-allocations=-[find the lines that allocate]::file:_files' \
  '*--profile=-[profile by tracing every call]::file:_files' \
  '--heap-snapshot=-[write the heap at exit]:file:_files' \
  '*--coverage=-[count lines, branches and functions]::file:_files' \
  '--perf[name compiled code for Linux perf]' \
  '--debug[run under the terminal debugger]' \
  '--attach=-[debug a running weft]:pid:_pids' \
  '--dap[serve the Debug Adapter Protocol]' \
  '--debug-listen=-[serve it on a port]:port: ' \
  '--debug-wait[wait for the debugger]' \
  '--inspect=-[serve the Chrome DevTools protocol]::port: ' \
  '--inspect-brk=-[serve it, and wait at the first statement]::port: ' \
  '--no-attach[let no debugger or profiler attach]' \
  '--help-node[list the options that are as in node]' \
  '--eval=[run JavaScript CODE]:code: ' \
  '--print=[print the value of JavaScript CODE]:code: ' \
  '-c[only check the syntax of JavaScript]' \
  '--check[only check the syntax of JavaScript]' \
  '*--env-file=[set the variables in FILE that are not set yet]:file:_files' \
  '*-r[require MODULE first]:module:_files' \
  '*--require=[require MODULE first]:module:_files' \
  '*--import=[import MODULE first]:module:_files' \
  '*-C[accept one more condition in package.json]:name: ' \
  '*--conditions=[accept one more condition in package.json]:name: ' \
  '--preserve-symlinks[do not follow links to modules]' \
  '--preserve-symlinks-main[do not follow a link to the script]' \
  '--no-global-search-paths[ignore NODE_PATH]' \
  '--max-old-space-size=[limit memory]:megabytes: ' \
  '--expose-gc[define the global gc]' \
  '--test[run the tests in the files and folders that follow]' \
  '--test-concurrency=[run that many files of tests at once]:count: ' \
  '--test-force-exit[exit as soon as the tests are done]' \
  '--test-name-pattern=[run only the tests whose names match]:regexp: ' \
  '--test-only[run only the tests that are marked so]' \
  '--test-reporter=[spec, tap, dot, junit or a module]:name: ' \
  '--test-reporter-destination=[stdout, stderr or a file, for each reporter]:file: ' \
  '--test-shard=[run only that share of the files of tests]:index/total: ' \
  '--test-timeout=[limit the time of each file of tests]:milliseconds: ' \
  '--no-experimental-fetch[leave out fetch and its classes]' \
  '--v8-options[list the options of V8 that weft has]' \
  '--stack-trace-limit=[keep COUNT frames in the stack of an error]:count: ' \
  '--title=[set process.title]:text: ' \
  '--unhandled-rejections=[throw, strict, warn, warn-with-error-code or none]:mode: ' \
  '--no-warnings[print no warnings]' \
  '*--disable-warning=[print no warnings of that code or type]:name: ' \
  '--trace-warnings[print the stacks of warnings]' \
  '--max-http-header-size=[limit the head of an HTTP message]:bytes:' \
  '--dns-result-order=[order the addresses of a host]:order:(verbatim ipv4first ipv6first)' \
  '--redirect-warnings=[append warnings to FILE]:file:_files' \
  '--no-deprecation[drop warnings of deprecation]' \
  '--throw-deprecation[throw warnings of deprecation]' \
  '--trace-deprecation[print the stacks of warnings of deprecation]' \
  '1:script:_files -g "*.(lua|js|cjs|mjs|ts|cts|mts)(-.)"' \
  '*:argument:_files'
