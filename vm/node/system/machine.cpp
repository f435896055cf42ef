// What lib/os.js tells of the machine, and the names of the system's errors.
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <uv.h>

#include <bit>

#include "vm/node/system/system.h"
#include "vm/support/files.h"

namespace weft::js::node {
namespace {

std::vector<std::string> system_names() {
  utsname system{};
  uname(&system);
  return {system.sysname, system.nodename, system.release, system.version, system.machine};
}

Value list_processors(Thread& thread) {
  uv_cpu_info_t* processors = nullptr;
  int count = 0;
  Array* list = Array::create(thread);
  if (uv_cpu_info(&processors, &count) != 0) return list;
  for (const uv_cpu_info_t& processor : std::span(processors, count)) {
    const auto& times = processor.cpu_times;
    list->append(thread, array_of(thread, std::string_view(processor.model), processor.speed, times.user, times.nice,
                                  times.sys, times.idle, times.irq));
  }
  uv_free_cpu_info(processors, count);
  return list;
}

Value describe_address(Thread& thread, const uv_interface_address_t& entry) {
  bool is_version_6 = entry.address.address4.sin_family == AF_INET6;
  char address[INET6_ADDRSTRLEN], mask[INET6_ADDRSTRLEN];
  const auto& netmask = entry.netmask;
  std::span<const std::byte> mask_bytes = std::as_bytes(std::span(&netmask.netmask4.sin_addr, 1));
  if (is_version_6) {
    uv_ip6_name(&entry.address.address6, address, sizeof address);
    uv_ip6_name(&netmask.netmask6, mask, sizeof mask);
    mask_bytes = std::as_bytes(std::span(&netmask.netmask6.sin6_addr, 1));
  } else {
    uv_ip4_name(&entry.address.address4, address, sizeof address);
    uv_ip4_name(&netmask.netmask4, mask, sizeof mask);
  }
  int prefix_length = 0;
  for (std::byte byte : mask_bytes) prefix_length += std::popcount(static_cast<uint8_t>(byte));
  std::span hardware(reinterpret_cast<const uint8_t*>(entry.phys_addr), sizeof entry.phys_addr);
  return array_of(thread, std::string_view(entry.name), std::string_view(address), std::string_view(mask), is_version_6,
                  fmt::format("{:02x}", fmt::join(hardware, ":")), entry.is_internal != 0, prefix_length,
                  is_version_6 ? entry.address.address6.sin6_scope_id : 0);
}

Value list_addresses(Thread& thread) {
  uv_interface_address_t* addresses = nullptr;
  int count = 0;
  if (int failure = uv_interface_addresses(&addresses, &count)) return Value::integer(failure);
  Array* list = Array::create(thread);
  for (const uv_interface_address_t& entry : std::span(addresses, count))
    list->append(thread, describe_address(thread, entry));
  uv_free_interface_addresses(addresses, count);
  return list;
}

// The texts are given as bytes.
Result<Value> describe_user(Thread& thread) {
  uv_passwd_t account{};
  if (int failure = uv_os_get_passwd(&account)) return Value::integer(failure);
  std::string name = account.username, home = account.homedir, shell = account.shell ? account.shell : "";
  auto user = account.uid, group = account.gid;
  uv_os_free_passwd(&account);
  return array_of(thread, user, group, TRY(create_array_buffer(thread, name)), TRY(create_array_buffer(thread, home)),
                  TRY(create_array_buffer(thread, shell)));
}

// A priority may be negative, so it comes in an Array.
Value get_priority(Thread& thread, pid_t process) {
  int priority = 0;
  if (int failure = uv_os_getpriority(process, &priority)) return Value::integer(failure);
  return array_of(thread, Value::integer(priority));
}

int set_priority(pid_t process, int priority) { return setpriority(PRIO_PROCESS, process, priority); }

std::vector<double> load_averages() {
  std::vector<double> averages(3);
  uv_loadavg(averages.data());
  return averages;
}

double seconds_since_boot() {
  double seconds = 0;
  uv_uptime(&seconds);
  return seconds;
}

// libuv leaves out the caches, which the system gives up when it is asked.
uint64_t available_memory() {
  constexpr std::string_view kLabel = "MemAvailable:";
  std::string text = read_file("/proc/meminfo").value_or("");
  size_t place = text.find(kLabel);
  return place == text.npos ? uv_get_free_memory() : std::strtoull(&text[place + kLabel.size()], nullptr, 10) * 1024;
}

template <auto kDescribe>
std::string describe_failure(int negative_errno) {
  char text[128];
  return kDescribe(negative_errno, text, sizeof text);
}

constexpr Native kFunctions[] = {
    {"availableMemory", bound<available_memory>},
    {"availableParallelism", bound<uv_available_parallelism>},
    {"constrainedMemory", bound<uv_get_constrained_memory>},
    {"errorName", bound<describe_failure<uv_err_name_r>>},
    {"errorText", bound<describe_failure<uv_strerror_r>>},
    {"getPriority", bound<get_priority>},
    {"loadAverages", bound<load_averages>},
    {"networkAddresses", bound<list_addresses>},
    {"processors", bound<list_processors>},
    {"secondsSinceBoot", bound<seconds_since_boot>},
    {"setPriority", bound<set_priority>},
    {"totalMemory", bound<uv_get_total_memory>},
    {"uname", bound<system_names>},
    {"userAccount", bound<describe_user>},
};

}  // namespace

std::span<const Native> machine_functions() { return kFunctions; }

}  // namespace weft::js::node
