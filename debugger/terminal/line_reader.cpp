#include "debugger/terminal/line_reader.h"

#include <fmt/core.h>
#include <histedit.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cwchar>
#include <utility>

#include "debugger/terminal/console.h"

namespace weft::debugger {
namespace {

constexpr int kHistoryLines = 1000;
constexpr size_t kUsualWidth = 80;

// Those that readline has and libedit lacks. Terminals differ in what they send for Home and End.
constexpr std::pair<const char*, const char*> kBindings[] = {{"^I", "complete"},
                                                             {"^R", "em-inc-search-prev"},
                                                             {"^U", "vi-kill-line-prev"},
                                                             {"^W", "ed-delete-prev-word"},
                                                             {"^Z", "suspend"},
                                                             {"\\e[3~", "ed-delete-next-char"},
                                                             {"\\e[1~", "ed-move-to-beg"},
                                                             {"\\e[4~", "ed-move-to-end"},
                                                             {"\\e[1;5D", "ed-prev-word"},
                                                             {"\\e[1;5C", "em-next-word"},
                                                             {"\\e[1;3D", "ed-prev-word"},
                                                             {"\\e[1;3C", "em-next-word"}};

// libedit needs a locale with UTF-8, and the program, which may share its thread, must keep its own.
class LocaleScope {
 public:
  explicit LocaleScope(locale_t locale) : previous_(uselocale(locale)) {}
  LocaleScope(const LocaleScope&) = delete;
  LocaleScope& operator=(const LocaleScope&) = delete;
  ~LocaleScope() { uselocale(previous_); }

 private:
  locale_t previous_;
};

History* load_history(const std::string& file) {
  History* lines = history_init();
  HistEvent event{};
  ::history(lines, &event, H_SETSIZE, kHistoryLines);
  ::history(lines, &event, H_SETUNIQUE, 1);
  if (!file.empty()) ::history(lines, &event, H_LOAD, file.c_str());
  return lines;
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : kUsualWidth;
}

std::string common_start(const std::vector<std::string>& words) {
  std::string start = words.front();
  for (const std::string& word : words) start.erase(std::ranges::mismatch(start, word).in1, start.end());
  return start;
}

std::string in_columns(const std::vector<std::string>& words) {
  size_t pitch = std::ranges::max(words, {}, &std::string::size).size() + 2;
  size_t columns = std::max<size_t>(terminal_width() / pitch, 1);
  std::string text;
  for (size_t i = 0; i < words.size(); i++)
    text += fmt::format("{}{:{}}", i % columns == 0 ? "\n" : "", words[i], pitch);
  return text + '\n';
}

}  // namespace

bool is_at_terminal() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0; }

LineReader::LineReader(Setup setup) : setup_(std::move(setup)) {
  if (!is_at_terminal()) return;
  unicode_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  LocaleScope locale(unicode_);
  history_ = load_history(setup_.history_file);
  editor_ = el_init("weft", stdin, stdout, stderr);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_PROMPT, +[](EditLine* editor) { return of(editor).prompt_.c_str(); });
  el_set(editor_, EL_HIST, ::history, history_);
  el_set(editor_, EL_GETCFN, read_character);
  el_set(editor_, EL_ADDFN, "complete", "Complete a command or a name", complete);
  el_set(editor_, EL_ADDFN, "suspend", "Stop, and redraw when continued", suspend);
  el_set(editor_, EL_SETTY, "-d", "-susp", nullptr);
  for (auto [keys, command] : kBindings) el_set(editor_, EL_BIND, keys, command, nullptr);
}

LineReader::~LineReader() {
  if (editor_ == nullptr) return;
  el_end(editor_);
  history_end(history_);
  if (unicode_ != nullptr) freelocale(unicode_);
}

LineReader& LineReader::of(editline* editor) {
  void* reader = nullptr;
  el_get(editor, EL_CLIENTDATA, &reader);
  return *static_cast<LineReader*>(reader);
}

std::optional<char> LineReader::read_byte() {
  if (setup_.wait) setup_.wait();
  pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}};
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
  std::vector<std::string> words = of(editor).setup_.complete(text);
  if (words.empty()) {
    bool indents = text.find_first_not_of(' ') == text.npos;
    return indents && el_insertstr(editor, "  ") == 0 ? CC_REFRESH : CC_REFRESH_BEEP;
  }
  std::string start = common_start(words);
  size_t typed = start.size();
  while (!text.ends_with(std::string_view(start).substr(0, typed))) typed--;
  if (start.size() > typed) el_insertstr(editor, start.c_str() + typed);
  if (start.size() > typed || words.size() == 1) return CC_REFRESH;
  say(in_columns(words));
  return CC_REDISPLAY;
}

// Left to the terminal, Ctrl-Z would bring the editor back with the shell's settings and no prompt.
unsigned char LineReader::suspend(editline* editor, int) {
  el_set(editor, EL_PREP_TERM, 0);
  kill(0, SIGTSTP);
  // The debugger's thread blocks signals, and would run on before another had stopped the process.
  sigset_t stopping, previous;
  sigemptyset(&stopping);
  sigaddset(&stopping, SIGTSTP);
  pthread_sigmask(SIG_UNBLOCK, &stopping, &previous);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  el_set(editor, EL_PREP_TERM, 1);
  return CC_REDISPLAY;
}

void LineReader::step_aside(const std::function<void()>& work) {
  const LineInfoW& line = *el_wline(editor_);
  size_t rows_above = (prompt_.size() + (line.cursor - line.buffer)) / terminal_width();
  if (rows_above > 0) fmt::print("\033[{}A", rows_above);
  fmt::print("\r\033[J");
  std::fflush(stdout);
  el_set(editor_, EL_PREP_TERM, 0);
  {
    LocaleScope locale(LC_GLOBAL_LOCALE);
    work();
  }
  el_set(editor_, EL_PREP_TERM, 1);
  el_set(editor_, EL_REFRESH);
}

std::optional<std::string> LineReader::read_plainly() {
  say(prompt_);
  std::string line;
  while (std::optional<char> byte = read_byte()) {
    if (*byte == '\n') return line;
    line += *byte;
  }
  return line.empty() || was_interrupted_ ? std::nullopt : std::optional(line);
}

std::optional<std::string> LineReader::read_edited() {
  LocaleScope locale(unicode_);
  el_resize(editor_);
  el_set(editor_, EL_PREP_TERM, 1);  // Before the prompt, so that no key meets the terminal's own editing.
  int count = 0;
  const char* text = el_gets(editor_, &count);
  if (text == nullptr || count <= 0 || was_interrupted_) return std::nullopt;
  std::string line = text;
  if (line.ends_with('\n')) line.pop_back();
  if (!line.empty()) remember(line);
  return line;
}

// The file is read again each time, since another session may have added to it.
void LineReader::remember(const std::string& line) {
  HistEvent event{};
  ::history(history_, &event, H_ENTER, line.c_str());
  if (setup_.history_file.empty()) return;
  History* saved = load_history(setup_.history_file);
  ::history(saved, &event, H_ENTER, line.c_str());
  ::history(saved, &event, H_SAVE, setup_.history_file.c_str());
  history_end(saved);
}

std::optional<std::string> LineReader::read(std::string prompt) {
  prompt_ = std::move(prompt);
  take_interrupt();
  was_interrupted_ = false;
  std::optional<std::string> line = editor_ != nullptr ? read_edited() : read_plainly();
  if (was_interrupted_) say("\n");
  return line;
}

}  // namespace weft::debugger
