// What the common instructions and the stack ask of a language.
#pragma once

#include <string_view>

#include "gc/heap.h"
#include "vm/stack/result.h"

namespace weft {

enum class Limit : uint8_t { Stack, NativeDepth, ErrorHandling, Memory };

enum class LanguageId : uint8_t { Lua, JavaScript };
inline constexpr size_t kLanguageCount = 2;

class Language {
 public:
  virtual ~Language() = default;

  virtual std::string_view name() const = 0;

  // Whole accesses, hooks and errors included. `is_spelled` says that the key is a name in the program's text.
  virtual Result<Value> get(Thread& thread, Value receiver, Value key) = 0;
  virtual Result<void> set(Thread& thread, Value receiver, Value key, Value value, bool is_spelled) = 0;
  // What to call in place of a value that is no function. That value becomes the first argument.
  virtual Result<Value> call_handler(Thread& thread, Value callee) = 0;

  virtual Result<void> close(Thread&, Value /*resource*/, Value /*error*/) { return {}; }
  virtual void finalize(Thread&, Value /*object*/) {}
  virtual Thrown exceed(Thread& thread, Limit limit) = 0;

  virtual void visit_roots(gc::RootVisitor& visitor) = 0;
};

}  // namespace weft
