// The terminal debugger's commands, with the names and short forms of gdb's.
#pragma once

#include <map>
#include <span>

#include "debugger/terminal/client.h"
#include "debugger/terminal/terminal.h"

namespace weft::debugger {

class Commands {
 public:
  // What happens after a command.
  enum class Then : uint8_t { Prompt, Wait, Leave };

  Commands(Client& client, Ownership ownership);

  void show_stop(const Json& stop);
  Then run(std::string_view line);
  std::vector<std::string> complete(std::string_view line);

 private:
  using Outcome = Expected<Then>;
  struct Command {
    std::string_view name, short_form, operands, summary;
    Outcome (Commands::*run)(std::string_view operand);
    bool repeats = false;  // On an empty line.
  };
  static constexpr const char* kWatched = "watched";
  struct Point {
    Json source;  // Null for one on a function, and kWatched for one on data.
    Json request;
    bool is_temporary = false;
    bool is_enabled = true;
    int id = 0;  // The engine's.
    std::string place = {};
    std::string problem = {};
  };

  // commands.cpp
  static std::span<const Command> all();
  Expected<const Command*> find_command(std::string_view name) const;
  Outcome resume(const char* request, const Json& more = Json::object());
  Outcome go_on(std::string_view) { return resume("continue"); }
  Outcome step(std::string_view) { return resume("stepIn"); }
  Outcome next(std::string_view) { return resume("next"); }
  Outcome finish(std::string_view) { return resume("stepOut", in_frame()); }
  Outcome until(std::string_view operand);
  Outcome skip(std::string_view operand);
  Outcome restart(std::string_view) { return resume("restartFrame", in_frame()); }
  Outcome detach(std::string_view operand);
  Outcome quit(std::string_view operand);
  Outcome info(std::string_view operand);
  Outcome help(std::string_view operand);

  // commands_breakpoints.cpp
  Outcome add_point(std::string_view operand, bool is_temporary, std::string_view message = {});
  Outcome set_break(std::string_view operand) { return add_point(operand, false); }
  Outcome set_temporary_break(std::string_view operand) { return add_point(operand, true); }
  Outcome set_log_point(std::string_view operand);
  Outcome delete_points(std::string_view operand);
  Outcome switch_points(std::string_view operand, bool enables);
  Outcome disable(std::string_view operand) { return switch_points(operand, false); }
  Outcome enable(std::string_view operand) { return switch_points(operand, true); }
  Outcome set_condition(std::string_view operand);
  Outcome ignore(std::string_view operand);
  Outcome list_points(std::string_view operand);
  Outcome choose_errors(std::string_view operand);
  Expected<Point> locate(std::string_view location);
  Expected<Json> find_file(const std::string& name);
  Expected<Point*> find_point(std::string_view& operand);
  Outcome send_points(const Json& source);
  static void update(Point& point, const Json& state);
  std::string take_hits(const Json& stop);

  // commands_watching.cpp
  Outcome watch(std::string_view operand);
  Outcome display(std::string_view operand);
  Outcome undisplay(std::string_view operand);
  void show_display(int number);

  // commands_inspection.cpp
  Outcome backtrace(std::string_view operand);
  Outcome select_frame(int number);
  Outcome frame(std::string_view operand);
  Outcome up(std::string_view operand);
  Outcome down(std::string_view operand);
  Outcome list(std::string_view operand);
  Outcome print(std::string_view operand);
  Outcome assign(std::string_view operand);
  Outcome locals(std::string_view operand);
  Outcome replace_returned(std::string_view operand);
  Outcome threads(std::string_view operand);
  Outcome select_thread(std::string_view operand);
  Expected<Json> variables_of(const Json& holder);
  Expected<Json> returned_scope();
  Outcome show_lines(const Json& source, int first, int last);
  Json in_frame() const;

  Client& client_;
  Ownership ownership_;
  std::string last_line_;
  std::map<int, Point> points_;  // By the number that the user knows.
  std::map<int, std::string> displays_;
  int last_number_ = 0, last_display_ = 0;
  int thread_ = 1, frame_number_ = 0;
  Json frame_;  // The selected one; null if there is none.
  Json listed_source_;
  int next_listed_line_ = 0;
};

std::string_view take_word(std::string_view& text);  // Leaves the rest without its leading space.
Expected<int> to_number(std::string_view text);

}  // namespace weft::debugger
