#include "cli/help.h"

#include <fmt/core.h>

#include <cstdio>

namespace weft::cli {
namespace {

// It fits 80 columns and 24 lines, with the shell's next prompt.
constexpr std::string_view kUserOptions =
    R"(usage: weft [options] [script [arguments]]   More: --help-node, --help-dev
Run       Lua 5.4, JavaScript or WASI, by the extension; with no script, a REPL
  -e CODE, -p CODE       run CODE; print the value of JavaScript CODE
  -i -l -v -E -W - --    as in lua5.4; -i enters the REPL after the script
  --preload=FILE         run FILE first; --lang=lua|js, the language of -e
  --max-heap=SIZE        limit memory, such as 512M; --max-time=SECONDS, time
  --wasi-dir=HOST[::GUEST], --wasi-env=NAME[=VALUE]   grant these to a .wasm
  --bundle=OUTPUT        make one executable; --bundle-include=GLOB adds files
Compare   the interpreter with the compilers
  --compare[=RUNS]       run under each --jit setting; compare output and time
  --jit=on|baseline|off  the highest tier; on by default
  --explain              what the optimizer did badly; --stats[=FILE], figures
Profile   to a table, or to FILE: *.html (a flame graph), *.json, *.cpuprofile
  --sample[=FILE]        where the time goes; --perf names code for Linux perf
  --profile[=FILE]       trace every call: exact counts
  --sample-allocations[=FILE]  which lines allocate, and what stays alive
  --heap-snapshot=FILE   at exit, write the heap for Chrome's DevTools
  --coverage[=FILE]      count lines, branches and functions: *.lcov, *.html
Debug     with the JIT on, in every language
  --debug                in the terminal, stopped at the first statement
  --attach=PID           debug or profile a running weft, unless --no-attach
  --dap                  for an editor; also --debug-listen=PORT, --debug-wait
  --inspect[=PORT]       for Chrome's DevTools; --inspect-brk waits for them
)";

constexpr std::string_view kNodeOptions = R"(As in node. NODE_OPTIONS may hold all but the first four lines:
  --eval=CODE, --print=CODE   -e and -p, for JavaScript; --interactive is -i
  --check, -c                 only check the script's syntax
  --env-file=FILE             set the variables in FILE that are not set yet
  --test [PATH...]            run the tests in those files and folders, or in .
  --require=MODULE, -r        require MODULE first; --import=MODULE imports it
  --conditions=NAME, -C       accept one more condition in package.json
  --preserve-symlinks         do not follow links to a module's real path;
                              --preserve-symlinks-main, to the script's
  --no-global-search-paths    ignore NODE_PATH and ~/.node_modules
  --max-old-space-size=MB     as --max-heap, in megabytes
  --enable-source-maps        show the original places in Error.stack
  --expose-gc                 define gc(), which collects garbage
  --stack-trace-limit=COUNT   the first value of Error.stackTraceLimit
  --max-http-header-size=SIZE the bytes that an HTTP message's head may have
  --dns-result-order=ORDER    verbatim, ipv4first or ipv6first
  --title=TEXT                the first value of process.title
  --unhandled-rejections=MODE throw, strict, warn, warn-with-error-code or none
  --no-warnings               print no warnings; --disable-warning=NAME, none
                              of that code or type
  --trace-warnings            print them with their stacks
  --redirect-warnings=FILE    append them to FILE
  --no-deprecation            drop those of deprecation; --throw-deprecation
                              and --trace-deprecation throw and trace them
  --no-experimental-fetch     leave out fetch and its classes
  --test-name-pattern=REGEXP  run only tests so named; --test-only, so marked
  --test-reporter=NAME        spec, tap, dot, junit or a module, which writes to
                              --test-reporter-destination=stdout|stderr|FILE
  --test-concurrency=COUNT    files at once; --test-shard=I/N runs only some
  --test-timeout=MS           limit each file; --test-force-exit, do not linger
)";

// In the form that tools such as gulp read, to learn which options are the engine's and not their own.
constexpr std::string_view kV8Options = R"(weft has these of V8's options.
Options:
  --expose-gc (define gc(), which collects garbage)
  --max-old-space-size (limit memory, in megabytes)
  --stack-size (make sure of that many kilobytes of stack)
  --stack-trace-limit (the first value of Error.stackTraceLimit)
)";

constexpr std::string_view kDeveloperOptions = R"(For work on weft itself:
  --dump=bytecode,graph,passes,llvm,asm
                          print each form that is named; passes is the graph
                          after each of the optimizer's passes
  --back-end=quick|llvm   make all optimized code with that one
  --disable-pass=NAMES    turn off those passes; a wrong name lists them all
  --stress=jit,deopt,gc   compile almost at once and synchronously;
                          force exits; collect very often
  --verify                check the graph after each pass, the counts after
                          each collection, and that the heap is empty at exit
  --list-compiled=FILE    list each function in FILE when it is first compiled
  --compile-only=FILE     compile no function but those in such a list
  --list-written=FILE     note there the files that scripts write, for --compare
  --seed=NUMBER           make random numbers and forced exits repeat; with
                          --stress=jit, compile only what a real program affords
  --slow-motion           compute at a third of the speed, by every clock
  --log=LEVEL             diagnostics; debug shows each compilation and exit
  --test-hooks            define `hooks`, with which a script forces and
                          queries tiers, and test262's `$262` and `print`
)";

constexpr std::string_view kLuaOptions =
    "  -e stat   execute string 'stat'\n"
    "  -i        enter interactive mode after executing 'script'\n"
    "  -l mod    require library 'mod' into global 'mod'\n"
    "  -l g=mod  require library 'mod' into global 'g'\n"
    "  -v        show version information\n"
    "  -E        ignore environment variables\n"
    "  -W        turn warnings on\n"
    "  --        stop handling options\n"
    "  -         stop handling options and execute stdin\n";

}  // namespace

std::string_view help_text(CommandLine::Help help) {
  if (help == CommandLine::Help::Node) return kNodeOptions;
  if (help == CommandLine::Help::V8) return kV8Options;
  return help == CommandLine::Help::Developers ? kDeveloperOptions : kUserOptions;
}

std::string usage_error_text(const CommandLine& command_line) {
  if (command_line.poses_as_node) return fmt::format("{}: {}\n", command_line.program_name, command_line.error);
  return fmt::format("{0}: {1}\nusage: {0} [options] [script [args]]\n{2}{3}", command_line.program_name,
                     command_line.error,
                     command_line.poses_as_lua ? "Available options are:\n" : "'weft --help' lists the options.\n",
                     command_line.poses_as_lua ? kLuaOptions : "");
}

// Build tools read the language's version from the start of `lua -v`.
void print_version(const CommandLine& command_line) {
  std::puts(command_line.poses_as_lua ? "Lua 5.4.8  (weft " WEFT_VERSION ")"
                                      : "weft " WEFT_VERSION " (Lua 5.4, ECMAScript 2025)");
  std::fflush(stdout);
}

}  // namespace weft::cli
