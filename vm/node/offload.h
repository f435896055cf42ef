// `offloadable<f>` is like `bound<f>`, for a function that may take long and does not touch the heap. If the script
// passes a callback after the function's own arguments, it runs on the thread pool, and the callback gets the result.
//
// The call owns its arguments, and holds the memory of those that are bytes. So whatever a script does to a buffer
// meanwhile, the other thread stays within allocated memory.
//
// A result of -1, or an empty optional, is a failure that errno explains.
#pragma once

#include <tuple>

#include "vm/js/runtime/buffer_memory.h"
#include "vm/node/binding.h"
#include "vm/node/host.h"
#include "vm/node/resources.h"

namespace weft::js::node {

struct HeldBytes {
  operator Bytes() const { return bytes; }

  Bytes bytes;
  BufferMemoryHold hold;
};

inline bool from_script(Thread&, Value value, HeldBytes& held) {
  ArrayBuffer* buffer = bytes_of(value, held.bytes);
  if (buffer) held.hold = hold_memory(*buffer);
  return buffer != nullptr;
}

// A path argument, from a string or from bytes. The bytes need not be UTF-8.
struct Path {
  operator const char*() const { return text.c_str(); }

  std::string text;
};

inline bool from_script(Thread& thread, Value value, Path& path) {
  if (Bytes bytes; bytes_of(value, bytes)) {
    path.text.assign(bytes.begin(), bytes.end());
  } else if (!from_script(thread, value, path.text)) {
    return false;
  }
  return path.text.find('\0') == std::string::npos;
}

template <class Item>
Result<Value> to_script(Thread& thread, const std::optional<Item>& item) {
  return item ? Result<Value>(to_script(thread, *item)) : last_failure();
}

// What a call stores for a parameter of this type.
template <class Type>
using Owned = std::conditional_t<std::is_same_v<Type, Bytes>, HeldBytes,
                                 std::conditional_t<std::is_same_v<Type, const char*>, Path, std::decay_t<Type>>>;

template <class Outcome, class... Types>
class DetachedCall {
 public:
  static constexpr size_t kArgumentCount = sizeof...(Types);

  explicit DetachedCall(Outcome (*function)(Types...)) : function_(function) {}

  Result<void> take_arguments(Thread& thread, Arguments arguments) {
    size_t next = 0;
    auto take_all = [&](auto&... owned) { return (from_script(thread, arguments[next++], owned) && ...); };
    if (std::apply(take_all, arguments_)) return {};
    return throw_is_not(thread, arguments[next - 1], "of the type that is needed here");
  }

  void run() {
    outcome_ = std::apply(function_, arguments_);
    errno_ = errno;
  }

  bool was_interrupted() const {
    if constexpr (std::signed_integral<Outcome>) return outcome_ == -1 && errno_ == EINTR;
    return false;
  }

  Result<Value> result(Thread& thread) const {
    errno = errno_;
    return to_script(thread, outcome_);
  }

 private:
  Outcome (*function_)(Types...);
  std::tuple<Owned<Types>...> arguments_;
  Outcome outcome_{};
  int errno_ = 0;
};

template <class Call>
struct OffloadedCall final : Work {
  explicit OffloadedCall(Call&& call) : call(std::move(call)) {}

  void run() override { call.run(); }
  Result<void> complete(Thread& thread) override {
    return notify(thread, {was_cancelled ? Value::integer(-ECANCELED) : TRY(call.result(thread))});
  }

  Call call;
};

template <class Outcome, class... Types>
Result<Value> call_or_offload(Thread& thread, Arguments arguments, Outcome (*function)(Types...)) {
  using Call = DetachedCall<Outcome, Types...>;
  Call call(function);
  TRY(call.take_arguments(thread, arguments));
  Value callback = arguments[Call::kArgumentCount];
  if (!is_callable(callback)) {
    for (call.run(); call.was_interrupted(); call.run()) TRY(poll(thread));  // The signal may ask to stop the script.
    return call.result(thread);
  }
  if (int failure = Host::of(thread).loop.prepare())
    return throw_error(thread, Intrinsic::Error, std::string("Cannot start the event loop: ") + uv_strerror(failure));
  auto& work = Host::of(thread).loop.add<OffloadedCall<Call>>(std::move(call));
  work.callback = callback;
  for (Value argument : arguments.from(0)) work.keep(argument);  // So that their bytes still count as in use.
  work.start();
  return Value::undefined();
}

template <auto kFunction>
Result<Value> offloadable(Thread& thread, Arguments arguments) {
  return call_or_offload(thread, arguments, kFunction);
}

}  // namespace weft::js::node
