#include "debugger/terminal/client.h"

#include <poll.h>

#include "debugger/terminal/console.h"

namespace weft::debugger {

Json Client::receive() {
  std::optional<std::string> text;
  while (!(text = connection_.take_message())) {
    pollfd sources[] = {{connection_.descriptor(), POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}};
    poll(sources, std::size(sources), -1);
    if (take_interrupt()) {
      say("\n");
      connection_.send({{"type", "request"}, {"command", "pause"}});
    }
    if (sources[0].revents != 0 && !connection_.read_some()) {
      has_ended = true;
      return {};
    }
  }
  Json message = parse_json(*text);
  std::string event = text_in(message, "event");
  const Json& body = field(message, "body");
  if (event == "output") say(text_in(body, "output"));
  if (event == "breakpoint") on_breakpoint(field(body, "breakpoint"));
  if (event == "stopped") stop_ = body;
  if (event == "exited") exit_status = number_in(body, "exitCode");
  has_ended |= event == "terminated";
  return message;
}

Expected<Json> Client::ask(const char* command, Json arguments) {
  int sequence = connection_.send({{"type", "request"}, {"command", command}, {"arguments", std::move(arguments)}});
  for (Json message; !(message = receive()).is_null();) {
    if (number_in(message, "request_seq") != sequence) continue;
    if (!flag_in(message, "success")) return Refusal{text_in(message, "message")};
    return field(message, "body");
  }
  return Refusal{"the program has ended"};
}

std::optional<Json> Client::wait_for_stop() {
  while (!stop_ && !has_ended) receive();
  return std::exchange(stop_, std::nullopt);
}

}  // namespace weft::debugger
