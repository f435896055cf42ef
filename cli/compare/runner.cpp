#include "cli/compare/runner.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>

#include "cli/exit_status.h"

namespace weft::cli {
namespace {

constexpr size_t kChunkBytes = 1 << 16;
constexpr int kMillisecondsBetweenChecks = 100;

// A pipe to or from the child. This process's end never blocks.
class Pipe {
 public:
  enum Direction : uint8_t { kFromChild, kToChild };

  explicit Pipe(Direction direction) {
    int ends[2];
    require(pipe2(ends, O_CLOEXEC) == 0, "make a pipe");
    own = ends[direction];
    childs = ends[1 - direction];
    fcntl(own, F_SETFL, O_NONBLOCK);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close_own();
    close(childs);
  }

  void close_own() {
    if (own >= 0) close(std::exchange(own, -1));
  }

  int own, childs;
};

// Gives what it has appended.
std::string_view read_some(int descriptor, std::string& text) {
  char buffer[kChunkBytes];
  size_t count = std::max<ssize_t>(read(descriptor, buffer, sizeof buffer), 0);
  text.append(buffer, count);
  return std::string_view(text).substr(text.size() - count);
}

void drain(const Pipe& pipe, std::string& text, std::FILE* echo) {
  for (std::string_view fresh; !(fresh = read_some(pipe.own, text)).empty();) {
    if (!echo) continue;
    std::fwrite(fresh.data(), 1, fresh.size(), echo);
    std::fflush(echo);
  }
}

pid_t spawn(std::vector<std::string> words, std::array<int, 3> descriptors) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  pid_t child = fork();
  require(child >= 0, "start a process");
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int standard = 0; int descriptor : descriptors) dup2(descriptor, standard++);
  execv("/proc/self/exe", pointers.data());
  std::perror("weft: --compare cannot start weft");
  std::_Exit(EXIT_FAILURE);
}

// A background process must not read the terminal: the input is the shell's, and reading it would stop this process.
bool is_in_background() {
  pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

// The text is what StatisticsReport wrote, in which these keys occur once.
uint64_t figure_in(const std::string& json, std::string_view key) {
  std::string label = fmt::format("\"{}\":", key);
  size_t place = json.find(label);
  return place == std::string::npos ? 0 : std::strtoull(&json[place + label.size()], nullptr, 10);
}

void take_figures(Run& run, const std::string& json) {
  run.peak_bytes = figure_in(json, "peak_resident_bytes");
  run.baseline_functions = figure_in(json, "baseline_functions");
  run.optimized_functions = figure_in(json, "optimized_functions");
  run.deopts = figure_in(json, "deopts");
}

}  // namespace

Runner::Runner(const CommandLine& command_line)
    : command_line_(command_line),
      seed_(command_line.options.random_seed != 0 ? command_line.options.random_seed : std::random_device()() | 1) {}

std::vector<std::string> Runner::words_for(Tier tier, const std::string& extra_option) const {
  std::vector<std::string> words{command_line_.words[0], fmt::format("--jit={}", setting_of(tier)),
                                 fmt::format("--seed={}", seed_), "--stats=" + statistics_.path(),
                                 "--list-written=" + journal_.path()};
  if (!extra_option.empty()) words.push_back(extra_option);
  const Options& options = command_line_.options;
  if (options.stress_gc) words.emplace_back("--stress=gc");
  if (options.stress_jit && tier >= Tier::Baseline) words.emplace_back("--stress=jit");
  if (options.stress_deopt && tier == Tier::Optimized) words.emplace_back("--stress=deopt");
  for (size_t index = 1; index < command_line_.words.size(); index++) {
    std::string_view word = command_line_.words[index];
    std::string_view name = option_name(word);
    bool is_option = !command_line_.has_script() || index < command_line_.script_index;
    if (!is_option || (name != "--compare" && name != "--stats" && name != "--stress")) words.emplace_back(word);
  }
  return words;
}

void Runner::read_input() { has_input_ended_ = read_some(STDIN_FILENO, input_).empty(); }

// Both ends of each pipe stay open here, so no write raises SIGPIPE, and only the child's end stops the loop: a process
// that it leaves running cannot hold the comparison up.
Run Runner::run(Tier tier, const std::string& extra_option, bool shows_output) {
  statistics_.replace({});
  journal_.replace({});
  Pipe input(Pipe::kToChild), output(Pipe::kFromChild), errors(Pipe::kFromChild);
  auto start = std::chrono::steady_clock::now();
  pid_t child = spawn(words_for(tier, extra_option), {input.childs, output.childs, errors.childs});
  auto child_end = static_cast<int>(syscall(SYS_pidfd_open, child, 0));  // An old kernel has none: see the timeout.

  Run run;
  int status = 0;
  size_t sent = 0;
  for (bool has_ended = false; !has_ended;) {
    bool has_sent_all = sent == input_.size();
    if (has_sent_all && has_input_ended_) input.close_own();
    bool is_aside = is_in_background();
    pollfd events[] = {{has_sent_all && !has_input_ended_ && !is_aside ? STDIN_FILENO : -1, POLLIN, 0},
                       {has_sent_all ? -1 : input.own, POLLOUT, 0},
                       {output.own, POLLIN, 0},
                       {errors.own, POLLIN, 0},
                       {child_end, POLLIN, 0}};
    poll(events, std::size(events), child_end >= 0 && !is_aside ? -1 : kMillisecondsBetweenChecks);
    has_ended = waitpid(child, &status, WNOHANG) != 0;
    double now = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (events[0].revents != 0 && !is_in_background()) {
      run.seconds_without_input += now - run.seconds;
      read_input();
    }
    run.seconds = now;
    if (events[1].revents != 0) sent += std::max<ssize_t>(write(input.own, &input_[sent], input_.size() - sent), 0);
    drain(output, run.streams[0], shows_output ? stdout : nullptr);
    drain(errors, run.streams[1], shows_output ? stderr : nullptr);
  }
  close(child_end);
  run.status = WIFSIGNALED(status) ? kSignalled + WTERMSIG(status) : WEXITSTATUS(status);
  take_figures(run, statistics_.read());
  run.files = read_written_files(journal_.read());
  return run;
}

}  // namespace weft::cli
