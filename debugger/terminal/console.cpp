#include "debugger/terminal/console.h"

#include <fmt/core.h>
#include <histedit.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <csignal>
#include <cwchar>
#include <utility>

#include "debugger/terminal/terminal.h"

namespace weft::debugger {
namespace {

constexpr int kHistoryLines = 1000;
constexpr const char* kPrompt = "(weft) ";

int interrupts = -1;  // A signal's handler has no other way to find it.

std::string common_start(const std::vector<std::string>& words) {
  std::string start = words.front();
  for (const std::string& word : words) start.erase(std::ranges::mismatch(start, word).in1, start.end());
  return start;
}

}  // namespace

void catch_interrupts() {
  interrupts = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  std::signal(SIGINT, [](int) { eventfd_write(interrupts, 1); });
}

void release_interrupts() { std::signal(SIGINT, SIG_DFL); }

int interrupt_descriptor() { return interrupts; }

bool take_interrupt() {
  eventfd_t count = 0;
  return eventfd_read(interrupts, &count) == 0;
}

void say(std::string_view text) {
  std::string shown;
  for (size_t i = 0; i < text.size(); i++) {
    auto byte = static_cast<uint8_t>(text[i]);
    bool is_wide_control = byte == 0xc2 && i + 1 < text.size() && static_cast<uint8_t>(text[i + 1]) < 0xa0;
    if (is_wide_control) byte = static_cast<uint8_t>(text[++i]);
    bool is_control = is_wide_control || byte == 0x7f || (byte < ' ' && byte != '\n' && byte != '\t');
    shown += is_control ? fmt::format("\\x{:02x}", byte) : std::string(1, text[i]);
  }
  std::fwrite(shown.data(), 1, shown.size(), stdout);
  std::fflush(stdout);
}

LineReader::LineReader(Completer completer) : completer_(std::move(completer)) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDOUT_FILENO) == 0) return;
  // For this thread alone: the program may share the process.
  if (locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)) uselocale(unicode);
  history_ = history_init();
  HistEvent event{};
  ::history(history_, &event, H_SETSIZE, kHistoryLines);
  ::history(history_, &event, H_SETUNIQUE, 1);
  editor_ = el_init("weft", stdin, stdout, stderr);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_PROMPT, +[](EditLine*) { return kPrompt; });
  el_set(editor_, EL_HIST, ::history, history_);
  el_set(editor_, EL_GETCFN, read_character);
  el_set(editor_, EL_ADDFN, "complete", "Complete a command or a name", complete);
  el_set(editor_, EL_BIND, "^I", "complete", nullptr);
  el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
}

LineReader::~LineReader() {
  if (editor_ == nullptr) return;
  el_end(editor_);
  history_end(history_);
}

LineReader& LineReader::of(editline* editor) {
  void* reader = nullptr;
  el_get(editor, EL_CLIENTDATA, &reader);
  return *static_cast<LineReader*>(reader);
}

std::optional<char> LineReader::read_byte() {
  pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {interrupts, POLLIN, 0}};
  while (poll(sources, std::size(sources), -1) < 0 && errno == EINTR) continue;
  was_interrupted_ = take_interrupt();
  char byte = 0;
  return !was_interrupted_ && ::read(STDIN_FILENO, &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
}

int LineReader::read_character(editline* editor, wchar_t* character) {
  constexpr auto kIncomplete = static_cast<size_t>(-2), kInvalid = static_cast<size_t>(-1);
  std::mbstate_t state{};
  while (std::optional<char> byte = of(editor).read_byte()) {
    size_t result = std::mbrtowc(character, &*byte, 1, &state);
    if (result == kInvalid) state = {};
    if (result != kInvalid && result != kIncomplete) return 1;
  }
  return 0;
}

unsigned char LineReader::complete(editline* editor, int) {
  const LineInfo& line = *el_line(editor);
  std::string text(line.buffer, line.cursor);
  std::vector<std::string> words = of(editor).completer_(text);
  if (words.empty()) return CC_REFRESH_BEEP;
  auto is_part = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '$' || byte == '#';
  };
  size_t typed = std::find_if_not(text.rbegin(), text.rend(), is_part) - text.rbegin();
  std::string start = common_start(words);
  if (start.size() > typed) el_insertstr(editor, start.c_str() + typed);
  if (start.size() > typed || words.size() == 1) return CC_REFRESH;
  say("\n");
  for (const std::string& word : words) say(word + "  ");
  say("\n");
  return CC_REDISPLAY;
}

std::optional<std::string> LineReader::read_once() {
  std::string line;
  if (editor_ == nullptr) {
    say(kPrompt);
    while (std::optional<char> byte = read_byte()) {
      if (*byte == '\n') return line;
      line += *byte;
    }
    return line.empty() ? std::nullopt : std::optional(line);
  }
  int count = 0;
  const char* text = el_gets(editor_, &count);
  if (text == nullptr || count <= 0) return std::nullopt;
  line = text;
  if (line.ends_with('\n')) line.pop_back();
  HistEvent event{};
  if (!line.empty()) ::history(history_, &event, H_ENTER, line.c_str());
  return line;
}

// Ctrl-C drops the line.
std::optional<std::string> LineReader::read() {
  for (take_interrupt();; say("\n")) {
    std::optional<std::string> line = read_once();
    if (!std::exchange(was_interrupted_, false)) return line;
  }
}

}  // namespace weft::debugger
