// What the common instructions and the stack ask of a language.
//
// A Language is one constant object for the whole process, which runtimes on any thread share. So it has no state. What
// it keeps for a runtime is a LanguageState, and its globals are in a Realm. Two languages are the same if their
// addresses are.
#pragma once

#include <memory>
#include <string_view>

#include "vm/object/realm.h"
#include "vm/stack/result.h"

namespace weft {

class Inspector;
class Protocol;

enum class Limit : uint8_t { Stack, NativeDepth, ErrorHandling, Memory };

class Language {
 public:
  struct Traits {
    std::string_view name;      // As profiles and backtraces show it.
    bool has_handlers = false;  // Its code may catch errors by CodeDescription::handlers.
    // Its own code converts every value that goes to or comes from another language, so calls between them are plain.
    bool adapts_to_others = false;
    // These say which values belong to the language. Only one language of a runtime may have instances.
    TagSet own_tags = 0;  // Every value with one of these tags is this language's.
    // Some values with these tags are its own: its scripts' functions, and whatever `owns` says.
    TagSet shared_tags = 0;
    bool takes_unowned_values = false;  // Such as tables and coroutines, which do not say whose they are.
  };

  std::string_view name() const { return traits.name; }

  virtual bool owns(Value) const { return false; }  // For a value with one of its shared tags.
  virtual const Protocol& protocol() const = 0;     // How its values behave in other languages.
  virtual const Inspector& inspector() const;       // What it tells the debugger and the profilers.

  // Whole accesses, overrides and errors included. `is_spelled` says that the key is a name in the program's text.
  virtual Result<Value> get(Thread& thread, Value receiver, Value key) const = 0;
  virtual Result<void> set(Thread& thread, Value receiver, Value key, Value value, bool is_spelled) const = 0;
  // What to call in place of a value that is no plain function. That value becomes the first argument.
  virtual Result<Value> call_handler(Thread& thread, Value callee) const = 0;

  virtual Result<void> close(Thread&, Value /*resource*/, Value /*error*/) const { return {}; }
  virtual void finalize(Thread&, Value /*object*/) const {}
  virtual Thrown exceed(Thread& thread, Limit limit) const = 0;
  // Optimized code has touched a closed part of a GuardedRegion. Only a language that uses those is asked.
  virtual Thrown raise_fault(Thread& thread) const { return exceed(thread, Limit::Memory); }

  const Traits traits;

 protected:
  constexpr explicit Language(Traits traits) : traits(traits) {}
  ~Language() = default;
};

// What a language keeps for one runtime, and all its realms there share. It is destroyed before the cells are.
class LanguageState {
 public:
  explicit LanguageState(Realm& main_realm) : language(main_realm.language()), main_realm(main_realm) {
    WEFT_ASSERT(main_realm.is_main());
  }
  virtual ~LanguageState() = default;

  virtual void visit_roots(gc::RootVisitor&) {}
  virtual void prepare_for_other_languages(Thread&) {}  // Once, as soon as the runtime has another.

  const Language& language;
  Realm& main_realm;
  std::unique_ptr<LanguageState> next;  // Of the language that was added to the runtime after this one.
};

}  // namespace weft
