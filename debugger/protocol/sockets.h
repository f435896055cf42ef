// How a client and a program find each other. A debugger can run any code, so each end checks the other's user.
//
// To attach by process id, the client listens on a socket with a random name, and sends that name with
// kAttentionSignal. The program connects at its next poll, and has no socket until then. The signal is harmless to
// other processes, which ignore it by default. A weft that refuses debuggers sets the signal to be ignored, which a
// client can see without disturbing it. When weft is embedded in a host, the signal goes to the thread named
// kDoorkeeperName.
#pragma once

#include <csignal>

#include "debugger/engine/expected.h"

namespace weft::debugger {

inline constexpr int kAttentionSignal = SIGURG;
inline constexpr const char* kDoorkeeperName = "weft-attach";

struct Listener {
  int descriptor = -1;
  int port = 0;
};

Expected<Listener> listen_on_loopback(int port);  // 0 is any free one.
int accept_own_user(int listener);                // -1 for another user's connection, which it closes.
Expected<int> connect_to_port(int port);

enum class Purpose : bool { Debugging, Visit };  // See visit.h for the second.

Expected<int> connect_to_process(int pid, Purpose purpose = Purpose::Debugging);
inline Purpose purpose_of(int token) { return (token & 1) != 0 ? Purpose::Debugging : Purpose::Visit; }
int answer_invitation(int token);  // -1 if it fails.

}  // namespace weft::debugger
