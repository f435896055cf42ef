// What the command line tells the host.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace weft {
class Thread;
}

namespace weft::js::node {

inline constexpr std::string_view kNodeVersion = "20.19.0";  // Packages choose their features by it.

class Worker;

// One of Node's options, under its long name. A flag's value is empty.
struct NodeOption {
  std::string_view name;
  std::string value;
};

struct HostOptions {
  bool has(std::string_view name) const { return std::ranges::count(node_options, name, &NodeOption::name) > 0; }
  std::vector<std::string> values_of(std::string_view name) const {
    std::vector<std::string> values;
    for (const NodeOption& option : node_options)
      if (option.name == name) values.push_back(option.value);
    return values;
  }

  std::vector<std::string> arguments;                              // process.argv
  std::vector<std::string> option_words;                           // process.execArgv
  std::string program_name;                                        // process.argv0
  std::string_view version;                                        // weft's own.
  std::vector<NodeOption> node_options;                            // Those of NODE_OPTIONS come first.
  std::vector<std::string_view> (*list_option_names)() = nullptr;  // The options that NODE_OPTIONS may hold.
  bool reports_rejections = true;
  bool poses_as_node = false;
  bool ignores_environment = false;  // As -E asks. A worker passes it on to its Lua.

  std::shared_ptr<Worker> worker;  // The worker that this runtime runs. Null on the main thread.
  // Makes a runtime with both languages on the calling system thread, runs the body in it, and destroys it. It gives
  // false without memory. Where this is null, there are no workers.
  bool (*run_in_new_runtime)(HostOptions options, size_t max_heap, const std::function<void(Thread&)>& body) = nullptr;
  // Adds a worker's `execArgv` to its options. Gives the first invalid word, if there is one.
  std::string (*read_options)(const std::vector<std::string>& words, HostOptions& options) = nullptr;

  void (*on_start)() = nullptr;
  // Neither returns, unless weft is a guest: then the script is stopped at its next poll.
  std::function<void(Thread&, int status)> exit;
  void (*die_of_signal)(Thread&, int signal) = nullptr;
};

}  // namespace weft::js::node
