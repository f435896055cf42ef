#include "debugger/protocol/sockets.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "vm/support/files.h"

namespace weft::debugger {
namespace {

constexpr int kInvitations = 100, kMillisecondsBetweenInvitations = 100;

template <class Address>
sockaddr* generic(Address& address) {
  return reinterpret_cast<sockaddr*>(&address);
}

sockaddr_in loopback(int port) {
  return {.sin_family = AF_INET, .sin_port = htons(static_cast<uint16_t>(port)), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

sockaddr_un invitation_address(int pid, int token) {
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format_to(address.sun_path + 1, "weft-attach-{}-{}", pid, token);
  return address;
}

Refusal failure(int descriptor, std::string_view action) {
  Refusal refusal{fmt::format("cannot {}: {}", action, std::strerror(errno))};
  close(descriptor);
  return refusal;
}

void send_at_once(int socket) {
  int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

// The kernel's tables give the user of the socket whose ends are the reverse of ours. An IPv6 socket has an IPv4
// address in the last eight digits.
bool has_own_user_at_other_end(int socket) {
  sockaddr_in own{};
  sockaddr_in peer{};
  socklen_t size = sizeof own;
  if (getsockname(socket, generic(own), &size) != 0 || getpeername(socket, generic(peer), &size) != 0) return false;
  auto ends_at = [](std::string_view text, const sockaddr_in& address) {
    return text.ends_with(fmt::format("{:08X}:{:04X}", address.sin_addr.s_addr, ntohs(address.sin_port))) &&
           (text.size() == 13 || text.starts_with("0000000000000000FFFF0000"));
  };
  for (const char* path : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::string table = read_file(path).value_or("");
    for (char *rest = table.data(), *line = nullptr; (line = strsep(&rest, "\n")) != nullptr;) {
      char local[64];
      char remote[64];
      unsigned state = 0;
      unsigned user = 0;
      // A socket that has been closed no longer has an owner.
      if (std::sscanf(line, "%*s %63s %63s %x %*s %*s %*s %u", local, remote, &state, &user) == 4 &&
          ends_at(local, peer) && ends_at(remote, own))
        return state == TCP_ESTABLISHED && user == geteuid();
    }
  }
  return false;
}

std::optional<ucred> credentials_of_peer(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  bool is_own = getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
  return is_own ? std::optional(peer) : std::nullopt;
}

bool ignores_invitations(int pid) {
  constexpr std::string_view kLabel = "\nSigIgn:";
  std::string status = read_file(fmt::format("/proc/{}/status", pid)).value_or("");
  size_t place = status.find(kLabel);
  uint64_t ignored = place != status.npos ? std::strtoull(status.c_str() + place + kLabel.size(), nullptr, 16) : 0;
  return (ignored >> (kAttentionSignal - 1) & 1) != 0;
}

std::optional<int> find_doorkeeper(int pid) {
  std::error_code error;
  for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", pid), error), end; !error && task != end;
       task.increment(error)) {
    if (read_file(task->path() / "comm") == fmt::format("{}\n", kDoorkeeperName))
      return std::atoi(task->path().filename().c_str());
  }
  return std::nullopt;
}

bool send_invitation(int pid, std::optional<int> doorkeeper, int token) {
  if (!doorkeeper) return sigqueue(pid, kAttentionSignal, {.sival_int = token}) == 0;
  siginfo_t details{};
  details.si_signo = kAttentionSignal;
  details.si_code = SI_QUEUE;
  details.si_value.sival_int = token;
  return syscall(SYS_rt_tgsigqueueinfo, pid, *doorkeeper, kAttentionSignal, &details) == 0;
}

// An ELF note, which the linker puts in the first page. It tells weft from other programs under any name.
struct Note {
  Elf64_Nhdr header;
  char name[8];
};
[[gnu::section(".note.weft"), gnu::used, gnu::retain]] constexpr Note kNote{{.n_namesz = sizeof "weft"}, "weft"};

bool runs_weft(int pid) {
  int executable = open(fmt::format("/proc/{}/exe", pid).c_str(), O_RDONLY | O_CLOEXEC);
  char page[4096];
  ssize_t size = read(executable, page, sizeof page);
  close(executable);
  return size > 0 && memmem(page, size, &kNote, sizeof kNote) != nullptr;
}

Refusal refuse_stranger(int pid) {
  std::string mappings = read_file(fmt::format("/proc/{}/maps", pid)).value_or("");
  bool may_be_host = mappings.find("/libweft.so") != mappings.npos || mappings.find("/liblua5.4.so") != mappings.npos;
  return {fmt::format("process {} is not running weft{}", pid,
                      may_be_host ? ", or it has no --attach in WEFT_OPTIONS, or it has made no state yet" : "")};
}

std::optional<Refusal> check_process(int pid, bool has_doorkeeper) {
  struct stat process{};
  if (pid <= 0 || stat(fmt::format("/proc/{}", pid).c_str(), &process) != 0)
    return Refusal{fmt::format("there is no process {}", pid)};
  if (process.st_uid != geteuid()) return Refusal{fmt::format("process {} belongs to another user", pid)};
  if (has_doorkeeper) return std::nullopt;
  if (pid == getpid() || !runs_weft(pid)) return refuse_stranger(pid);
  if (ignores_invitations(pid)) return Refusal{fmt::format("process {} was started with --no-attach", pid)};
  return std::nullopt;
}

}  // namespace

Expected<Listener> listen_on_loopback(int port) {
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  int on = 1;
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  sockaddr_in address = loopback(port);
  socklen_t size = sizeof address;
  if (bind(listener, generic(address), size) != 0 || listen(listener, SOMAXCONN) != 0 ||
      getsockname(listener, generic(address), &size) != 0)
    return failure(listener, fmt::format("listen on 127.0.0.1:{}", port));
  return Listener{listener, ntohs(address.sin_port)};
}

int accept_own_user(int listener) {
  int client = accept4(listener, nullptr, nullptr, SOCK_CLOEXEC);
  if (client >= 0 && has_own_user_at_other_end(client)) {
    send_at_once(client);
    return client;
  }
  if (client >= 0) close(client);
  return -1;
}

Expected<int> connect_to_port(int port) {
  if (port <= 0 || port > UINT16_MAX) return Refusal{fmt::format("{} is no port", port)};
  int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address = loopback(port);
  if (connect(server, generic(address), sizeof address) != 0)
    return failure(server, fmt::format("connect to 127.0.0.1:{}", port));
  send_at_once(server);
  return server;
}

// The invitation is repeated, since one may come just before the program goes to sleep.
Expected<int> connect_to_process(int pid, Purpose purpose) {
  std::optional<int> doorkeeper = find_doorkeeper(pid);
  if (std::optional<Refusal> refusal = check_process(pid, doorkeeper.has_value())) return *refusal;
  int token = 0;
  int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  bool has_token = getentropy(&token, sizeof token) == 0;
  token = purpose == Purpose::Debugging ? token | 1 : (token | 2) & ~1;
  sockaddr_un address = invitation_address(pid, token);
  if (!has_token || bind(listener, generic(address), sizeof address) != 0 || listen(listener, 1) != 0)
    return failure(listener, "make a socket");
  for (int count = 0; count < kInvitations; count++) {
    if (!send_invitation(pid, doorkeeper, token)) return failure(listener, fmt::format("signal process {}", pid));
    pollfd answer{listener, POLLIN, 0};
    int program =
        poll(&answer, 1, kMillisecondsBetweenInvitations) > 0 ? accept4(listener, nullptr, nullptr, SOCK_CLOEXEC) : -1;
    if (std::optional<ucred> peer = credentials_of_peer(program); peer && peer->pid == pid) {
      close(listener);
      return program;
    }
    if (program >= 0) close(program);
  }
  close(listener);
  return Refusal{
      fmt::format("process {} has not answered in ten seconds: it may be stopped, computing inside a C module, or "
                  "waiting for a lock, a child or room to write",
                  pid)};
}

int answer_invitation(int token) {
  int client = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  sockaddr_un address = invitation_address(getpid(), token);
  if (connect(client, generic(address), sizeof address) == 0 && credentials_of_peer(client)) return client;
  if (client >= 0) close(client);
  return -1;
}

}  // namespace weft::debugger
