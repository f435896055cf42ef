// Taking a profile or a heap snapshot from a process that is running. No debugger is attached for that, so the program
// keeps its optimized code and stops nowhere, and a debugger may be there as well.
//
// The *visitor* invites the program as a debugger's client does. Its messages, and those of the *host*, are:
//
//   visitor   {"samples": true, "allocations": false, "profiles": [NAME...], "snapshot": NAME}; the last is optional
//   host      {"error": TEXT}, empty once the profile has begun
//   visitor   {}, to end it
//   host      {"error": TEXT}, then or at the program's end; and each file in pieces, followed by an empty one
//
// The host writes only to memory, so a full disk, a closed pipe or a slow terminal troubles the visitor alone.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "vm/stack/tools.h"

namespace weft::debugger {

struct VisitOrder {
  int pid;
  std::optional<ProfileOptions> profile;
  std::optional<std::string> snapshot_file;  // It is taken when the profile ends.
  std::optional<double> seconds;
};

int visit(const VisitOrder& order);  // Gives an exit status.

// All of it is for the first runtime's system thread.
class VisitHost {
 public:
  explicit VisitHost(Tools& tools) : tools_(tools) {}

  void admit(int socket);
  void on_call(Thread& thread);
  void finish(Thread& thread);  // At the program's end.

 private:
  class Visit;

  Tools& tools_;
  std::vector<std::shared_ptr<Visit>> visits_;
};

}  // namespace weft::debugger
