#include "debugger/protocol/relay.h"
#include "vm/stack/background.h"

namespace weft::debugger {
namespace {

// Requests are answered in order. Returns whether the client has been told that the session is over.
bool pass_to_client(Connection& program, Connection& client, size_t repeated) {
  bool has_ended = false;
  while (std::optional<std::string> body = program.receive()) {
    Json message = parse_json(*body);
    if (!message.is_object()) continue;
    bool is_response = text_in(message, "type") == "response";
    has_ended |= text_in(message, "event") == "terminated" || text_in(message, "command") == "disconnect";
    if (repeated > 0 && is_response) {
      repeated--;
      for (const Json& breakpoint : list_in(field(message, "body"), "breakpoints"))
        client.send_event("breakpoint", {{"reason", "changed"}, {"breakpoint", breakpoint}});
    } else if (text_in(message, "event") != "initialized") {
      client.send(std::move(message));
    }
  }
  return has_ended;
}

}  // namespace

void relay(Inbox& inbox, Connection& client, int descriptor, const std::vector<Json>& answered, const Json& attach) {
  Connection program(descriptor, descriptor, SIZE_MAX);
  std::atomic<bool> has_program = true;
  std::thread answers = start_in_background([&] {
    bool has_ended = pass_to_client(program, client, answered.size());
    has_program = false;
    if (!has_ended) client.send_event("terminated", Json::object());
  });
  for (const Json& request : answered) program.send_text(to_text(request));
  program.send_text(to_text(attach));

  while (std::optional<Inbox::Letter> letter = inbox.take(std::nullopt)) {
    if (!letter->body) break;
    Json request = parse_json(*letter->body);
    std::string command = text_in(request, "command");
    if (has_program) {
      program.send_text(*letter->body);
    } else {
      client.send({{"type", "response"},
                   {"request_seq", number_in(request, "seq").value_or(0)},
                   {"command", command},
                   {"success", command == "disconnect"},
                   {"message", "the program has ended"}});
    }
    if (command != "disconnect") continue;
    answers.join();
    break;
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace weft::debugger
