// What the scripts of lib/internal/process ask about this process, and change.
#include <grp.h>
#include <pwd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "vm/node/host.h"
#include "vm/node/system/environment.h"
#include "vm/node/system/standard_streams.h"
#include "vm/node/system/system.h"
#include "vm/support/grants.h"

namespace weft::js::node {
namespace {

Value process_object(Thread& thread) { return Host::of(thread).process; }

// The values of one of Node's options, in order. A flag has an empty one each time that it is given.
std::vector<std::string> option_values(Thread& thread, const std::string& name) {
  return Host::of(thread).options.values_of(name);
}

Value option_names(Thread& thread) {
  auto* list = Host::of(thread).options.list_option_names;
  return to_script(thread, list ? list() : std::vector<std::string_view>());
}

int change_directory(Thread& thread, const char* path) {
  Host::of(thread).known_directory = Value();
  return chdir(path);
}

// Times are in microseconds.
std::vector<int64_t> resource_usage() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  auto microseconds = [](timeval time) { return time.tv_sec * 1'000'000 + time.tv_usec; };
  std::vector<int64_t> figures{microseconds(usage.ru_utime), microseconds(usage.ru_stime)};
  figures.insert(figures.end(), {usage.ru_maxrss, usage.ru_ixrss, usage.ru_idrss, usage.ru_isrss, usage.ru_minflt,
                                 usage.ru_majflt, usage.ru_nswap, usage.ru_inblock, usage.ru_oublock, usage.ru_msgsnd,
                                 usage.ru_msgrcv, usage.ru_nsignals, usage.ru_nvcsw, usage.ru_nivcsw});
  return figures;
}

Value identities(Thread& thread) { return array_of(thread, getuid(), getgid(), geteuid(), getegid()); }

std::vector<gid_t> get_groups() {
  std::vector<gid_t> groups(std::max(getgroups(0, nullptr), 0));
  groups.resize(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0));
  return groups;
}

int set_groups(const std::vector<gid_t>& groups) { return setgroups(groups.size(), groups.data()); }

// Each gives undefined if there is none.
Value find_user(const char* name) {
  const passwd* account = getpwnam(name);
  return account ? Value::integer(account->pw_uid) : Value::undefined();
}

Value find_group(const char* name) {
  const group* found = getgrnam(name);
  return found ? Value::integer(found->gr_gid) : Value::undefined();
}

Value name_of_user(Thread& thread, uid_t user) {
  const passwd* account = getpwuid(user);
  return account ? from_utf8(thread, account->pw_name) : Value::undefined();
}

// A guest's script is stopped in place of the process.
Result<Value> die_of(Thread& thread, int signal) {
  Host::of(thread).options.die_of_signal(thread, signal);
  TRY(js::poll(thread));
  return Value::undefined();
}

Result<Value> abort_process(Thread& thread) {
  if (is_guest()) return die_of(thread, SIGABRT);
  std::fflush(nullptr);
  restore_terminal();
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

// As the system would have ended it, but after the listeners for "exit".
Result<Value> end_for_closed_pipe(Thread& thread) {
  Host& host = Host::of(thread);
  TRY(host.prepare_exit(thread, Value::integer(EXIT_FAILURE)));
  return die_of(thread, SIGPIPE);
}

void set_lost_output(Thread& thread, int failure) { Host::of(thread).lost_output = failure; }

Result<Value> throw_rejection(Thread& thread, Value reason) {
  return Host::of(thread).rejections.throw_reason(thread, reason);
}

constexpr Native kFunctions[] = {
    {"abort", bound<abort_process>},
    {"chdir", bound<change_directory>},
    {"endForClosedPipe", bound<end_for_closed_pipe>},
    {"findGroup", bound<find_group>},
    {"findUser", bound<find_user>},
    {"getgroups", bound<get_groups>},
    {"identities", bound<identities>},
    {"initgroups", bound<initgroups>},
    {"loadEnvironment", bound<load_environment>},
    {"nameOfUser", bound<name_of_user>},
    {"option", bound<option_values>},
    {"optionNames", bound<option_names>},
    {"process", bound<process_object>},
    {"resourceUsage", bound<resource_usage>},
    {"setegid", bound<setegid>},
    {"seteuid", bound<seteuid>},
    {"setgid", bound<setgid>},
    {"setgroups", bound<set_groups>},
    {"setLostOutput", bound<set_lost_output>},
    {"setuid", bound<setuid>},
    {"throwRejection", bound<throw_rejection>},
    {"umask", bound<umask>},
};

}  // namespace

std::span<const Native> process_state_functions() { return kFunctions; }

}  // namespace weft::js::node
