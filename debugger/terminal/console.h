// The user's side of the terminal debugger: lines in, text out, and Ctrl-C.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

struct editline;
struct history;

namespace weft::debugger {

int interrupt_descriptor();  // Readable after a Ctrl-C.
bool take_interrupt();
void release_interrupts();

// The program's text may hold anything, so control characters are shown as escapes.
void say(std::string_view text);

// It reads a byte at a time, so that what follows a command is left for the program.
class LineReader {
 public:
  // Given the line up to the cursor, lists the words that its last one could be.
  using Completer = std::function<std::vector<std::string>(std::string_view)>;

  explicit LineReader(Completer completer);
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  std::optional<std::string> read();  // Nothing at the end of input.

 private:
  static LineReader& of(editline* editor);
  static int read_character(editline* editor, wchar_t* character);
  static unsigned char complete(editline* editor, int key);
  std::optional<char> read_byte();
  std::optional<std::string> read_once();

  Completer completer_;
  editline* editor_ = nullptr;  // Null unless there is a terminal.
  ::history* history_ = nullptr;
  bool was_interrupted_ = false;
};

}  // namespace weft::debugger
