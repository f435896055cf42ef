// Setting a program up and calling a function for it; and the functions that need no file and no clock.
#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/random.h>

#include "vm/support/grants.h"
#include "vm/wasm/instance.h"
#include "vm/wasm/wasi/call.h"

namespace weft::wasm::wasi {
namespace {

template <std::vector<std::string> Options::* kList>
int give_sizes(Call& call, Place<uint32_t> count, Place<uint32_t> bytes) {
  size_t total = 0;
  for (const std::string& text : call.system.options.*kList) total += text.size() + 1;
  bytes.set(static_cast<uint32_t>(total));
  return count.set(static_cast<uint32_t>((call.system.options.*kList).size()));
}

template <std::vector<std::string> Options::* kList>
int give_texts(Call& call, uint32_t pointers, uint32_t next) {
  for (const std::string& text : call.system.options.*kList) {
    uint8_t *pointer = call.bytes_at(pointers, sizeof next), *bytes = call.bytes_at(next, text.size() + 1);
    if (call.error != 0) break;
    std::memcpy(pointer, &next, sizeof next);
    std::memcpy(bytes, text.c_str(), text.size() + 1);
    pointers += sizeof next;
    next += text.size() + 1;
  }
  return call.error;
}

int random_get(Call& call, Bytes buffer) {
  for (ssize_t done = 0, count = 0; done < buffer.count; done += count)
    if ((count = call.despite_signals([&] { return getrandom(buffer.bytes + done, buffer.count - done, 0); })) < 0)
      return errno;
  return 0;
}

int yield(Call&) { return outcome_of(sched_yield()); }
int refuse_signal(Call&) { return ENOSYS; }
int refuse_socket(Call&, OpenFile*) { return ENOTSOCK; }  // No program is given one.

constexpr System::Function kFunctions[] = {
    {"args_get", bound<give_texts<&Options::arguments>>},
    {"args_sizes_get", bound<give_sizes<&Options::arguments>>},
    {"environ_get", bound<give_texts<&Options::environment>>},
    {"environ_sizes_get", bound<give_sizes<&Options::environment>>},
    {"proc_raise", refuse_signal},
    {"random_get", bound<random_get>},
    {"sched_yield", yield},
    {"sock_accept", bound<refuse_socket>},
    {"sock_recv", bound<refuse_socket>},
    {"sock_send", bound<refuse_socket>},
    {"sock_shutdown", bound<refuse_socket>},
};

}  // namespace

std::span<const System::Function> System::functions() {
  [[clang::no_destroy]] static const std::vector<Function> kAll = [] {
    std::vector<Function> all;
    for (std::span<const Function> part :
         {std::span<const Function>(kFunctions), clock_functions(), file_functions(), path_functions()})
      all.insert(all.end(), part.begin(), part.end());
    return all;
  }();
  return kAll;
}

std::string System::open(Options given) {
  options = std::move(given);
  for (int stream : options.standard_streams) {
    bool is_allowed = stream == STDOUT_FILENO || stream == STDERR_FILENO || is_granted(kGrantFiles);
    files.push_back({is_allowed ? stream : -1});
  }
  for (const auto& [host_path, guest_path] : options.folders) {
    if (!is_granted(kGrantFiles)) return missing_grant("Granting a folder", kGrantFiles);
    if (host_path.find('\0') != std::string::npos) return "the name of a folder has a zero byte";
    FileDescriptor folder(::open(host_path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder) return fmt::format("cannot open the folder {}: {}", host_path, std::strerror(errno));
    files.push_back({folder.number(), std::move(folder), guest_path});
  }
  return {};
}

Result<Value> System::call(Thread& thread, const Function& function,
                           std::span<const uint64_t, kMaxArguments> arguments) {
  ModuleInstance* caller = memory == nullptr ? ModuleInstance::innermost(thread) : nullptr;
  Memory* used = caller != nullptr ? caller->memory : memory;
  if (used == nullptr)
    return home.raise(thread, Failure::Type,
                      fmt::format("{} must be called by an instance that has a memory", function.name));
  Call call{thread, *this, *used, arguments};
  int error = function.run(call);
  if (call.was_stopped) return Thrown{};
  return Value::integer(guest_error_for(error));
}

}  // namespace weft::wasm::wasi
