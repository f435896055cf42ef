#include "debugger/terminal/terminal.h"

#include <fmt/core.h>

#include "debugger/protocol/sockets.h"
#include "debugger/terminal/commands.h"
#include "debugger/terminal/console.h"
#include "debugger/terminal/line_reader.h"

namespace weft::debugger {
namespace {

// The end of input is `quit`.
Commands::Then prompt(Commands& commands, LineReader& reader) {
  while (true) {
    std::optional<std::string> line = reader.read("(weft) ");
    if (reader.was_interrupted()) continue;
    if (!line) say("quit\n");
    if (Commands::Then then = commands.run(line.value_or("quit")); then != Commands::Then::Prompt) return then;
  }
}

}  // namespace

int run_terminal(int socket, Ownership ownership) {
  Client client(socket);
  if (client.ask("initialize").refusal()) {
    std::fputs("weft: the program has hung up: it has ended, or another debugger is attached to it\n", stderr);
    return EXIT_FAILURE;
  }
  (void)client.ask("attach", {{"stopOnEntry", true}});
  (void)client.ask("configurationDone");

  Commands commands(client, ownership);
  LineReader reader({.complete = [&](std::string_view line) { return commands.complete(line); }});
  while (std::optional<Json> stop = client.wait_for_stop()) {
    commands.show_stop(*stop);
    if (prompt(commands, reader) == Commands::Then::Leave) return EXIT_SUCCESS;
  }
  say(client.exit_status ? fmt::format("The program has ended, with status {}.\n", *client.exit_status)
                         : "The program has gone.\n");
  return EXIT_SUCCESS;
}

int attach_terminal(int pid) {
  Expected<int> program = connect_to_process(pid);
  if (const auto& refusal = program.refusal()) {
    std::fprintf(stderr, "weft: %s\n", refusal->reason.c_str());
    return EXIT_FAILURE;
  }
  catch_interrupts();
  return run_terminal(program.value(), Ownership::Attached);
}

}  // namespace weft::debugger
