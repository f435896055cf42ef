#include "vm/node/granted_natives.h"

#include <algorithm>

#include "vm/js/builtins/builtins.h"
#include "vm/node/resolver.h"

namespace weft::js::node {
namespace {

struct Exception {
  std::string_view name;
  Grants needed = 0;
};

constexpr Exception kExceptions[] = {
    // These concern only the runtime itself.
    {"abort"},
    {"activeResources"},
    {"cancel"},
    {"endForClosedPipe"},
    {"errorName"},
    {"errorText"},
    {"loopTime"},
    {"option"},
    {"optionNames"},
    {"process"},
    {"setKeepsAlive"},
    {"setLostOutput"},
    {"throwRejection"},
    // Any script may print. The last checks its descriptor itself.
    {"descriptorKind"},
    {"terminalSize"},
    {"writeFully"},
    // So that `fs` can be loaded. Each call that this makes needs its grant.
    {"createFileCalls"},
    {"closeDescriptor", kGrantFiles | kGrantProcesses},
    {"kill", kGrantProcesses},
    {"loadEnvironment", kGrantEnvironment},
    {"networkAddresses", kGrantNetwork},
    {"openPipe", kGrantFiles | kGrantProcesses},
};

enum RefusalState : uint8_t { kName, kNeeded };

Thrown throw_denied(Thread& thread, std::string_view action, Grants needed) {
  return throw_with_code(thread, "ERR_ACCESS_DENIED", missing_grant(action, needed));
}

Result<Value> refuse(Thread& thread, Arguments arguments) {
  Function& self = arguments.callee();
  return throw_denied(thread, self.state(kName).as_string()->view(),
                      static_cast<Grants>(self.state(kNeeded).as_integer()));
}

constexpr Native kRefuse("", refuse);

}  // namespace

void define_granted_natives(Thread& thread, Object& holder, std::span<const Native> natives, Grants needed) {
  if (!is_guest()) return define_natives(thread, holder, natives);
  for (const Native& native : natives) {
    std::string_view name = native.name;
    const Exception* exception = std::ranges::find(kExceptions, name, &Exception::name);
    Grants its_own = exception != std::end(kExceptions) ? exception->needed : needed;
    if (is_granted(its_own))
      define_native(thread, holder, native);
    else
      define_value(thread, holder, name,
                   Function::create(thread, kRefuse, {make_string(thread, name), Value::integer(its_own)}));
  }
}

Result<void> require_grant(Thread& thread, std::string_view action, Grants needed) {
  return is_granted(needed) ? Result<void>() : throw_denied(thread, action, needed);
}

}  // namespace weft::js::node
