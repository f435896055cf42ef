// Line editing, on libedit, for the terminal debugger and the REPL.
#pragma once

#include <clocale>
#include <functional>
#include <optional>
#include <string>
#include <vector>

struct editline;
struct history;

namespace weft::debugger {

bool is_at_terminal();  // Both standard input and standard output.

// It reads a byte at a time, so that what follows a line is left for the program.
class LineReader {
 public:
  struct Setup {
    // Given the line up to the cursor, lists the words that its last one could be.
    std::function<std::vector<std::string>(std::string_view)> complete;
    // If there is one, it is called before each byte, and returns when that or Ctrl-C has come.
    std::function<void()> wait = {};
    std::string history_file = {};  // Empty for none.
  };

  explicit LineReader(Setup setup);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  std::optional<std::string> read(std::string prompt);  // Nothing at the end of input, or after Ctrl-C.
  bool was_interrupted() const { return was_interrupted_; }

  // From `wait`, at a terminal: takes the line off the screen while `work` uses the terminal.
  void step_aside(const std::function<void()>& work);

 private:
  static LineReader& of(editline* editor);
  static int read_character(editline* editor, wchar_t* character);
  static unsigned char complete(editline* editor, int key);
  static unsigned char suspend(editline* editor, int key);
  std::optional<char> read_byte();
  std::optional<std::string> read_plainly();
  std::optional<std::string> read_edited();
  void remember(const std::string& line);

  Setup setup_;
  std::string prompt_;
  editline* editor_ = nullptr;  // Null unless there is a terminal.
  ::history* history_ = nullptr;
  locale_t unicode_ = nullptr;
  bool was_interrupted_ = false;
};

}  // namespace weft::debugger
