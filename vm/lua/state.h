// Lua as a Language, and its part of a runtime.
#pragma once

#include <array>

#include "vm/stack/runtime.h"

namespace weft::lua {

// The operators come first, in the order of their instructions.
// clang-format off
#define WEFT_LUA_METAMETHODS(X)                                                                                      \
  X(Add, "add") X(Subtract, "sub") X(Multiply, "mul") X(Modulo, "mod") X(Power, "pow") X(Divide, "div")              \
  X(FloorDivide, "idiv") X(And, "band") X(Or, "bor") X(Xor, "bxor") X(ShiftLeft, "shl") X(ShiftRight, "shr")         \
  X(Negate, "unm") X(Complement, "bnot") X(Length, "len") X(Concat, "concat") X(Equal, "eq") X(Less, "lt")           \
  X(LessEqual, "le") X(Index, "index") X(NewIndex, "newindex") X(Call, "call") X(Close, "close")                     \
  X(Finalize, "gc") X(Mode, "mode") X(Name, "name") X(ToString, "tostring") X(Metatable, "metatable")                \
  X(Pairs, "pairs")
// clang-format on

enum class Metamethod : uint8_t {
#define WEFT_METAMETHOD(name, text) name,
  WEFT_LUA_METAMETHODS(WEFT_METAMETHOD)
#undef WEFT_METAMETHOD
};
inline constexpr size_t kMetamethodCount = static_cast<size_t>(Metamethod::Pairs) + 1;

// What the C API adds to a State, once a program uses it.
class Extension {
 public:
  virtual ~Extension() = default;
  virtual bool take_warning(std::string_view piece, bool continues) = 0;  // False leaves it to the State.
  virtual void visit_roots(gc::RootVisitor& visitor) = 0;
};

class Language final : public weft::Language {
 public:
  constexpr Language() : weft::Language({.name = "lua", .takes_unowned_values = true}) {}

  const Protocol& protocol() const override;
  const Inspector& inspector() const override;
  Result<Value> get(Thread& thread, Value receiver, Value key) const override;
  Result<void> set(Thread& thread, Value receiver, Value key, Value value, bool is_spelled) const override;
  Result<Value> call_handler(Thread& thread, Value callee) const override;
  Result<void> close(Thread& thread, Value resource, Value error) const override;
  void finalize(Thread& thread, Value object) const override;
  Thrown exceed(Thread& thread, Limit limit) const override;
};

extern const Language kLanguage;

// A runtime has only one of these.
struct Realm : weft::Realm {
  static Realm& of(Thread& thread) { return static_cast<Realm&>(thread.state_of(kLanguage).main_realm); }
  void visit_roots(gc::RootVisitor& visitor) const;
  Value globals() const { return registry->get_integer(kGlobalsIndex); }  // C may have put anything there.

  static constexpr int64_t kMainThreadIndex = 1, kGlobalsIndex = 2;

  Object* registry = nullptr;  // With those two, and "_LOADED".
  Object* loaded = nullptr;
};

class State final : public LanguageState {
 public:
  static Realm& install(Runtime& runtime);  // With an empty table of globals.
  static State& of(Thread& thread) { return static_cast<State&>(thread.state_of(kLanguage)); }
  using LanguageState::LanguageState;

  String* name_of(Metamethod metamethod) const { return metamethod_names_[static_cast<size_t>(metamethod)]; }
  // One piece of a warning, as lua_warning takes it. Knows "@on" and "@off".
  void warn(std::string_view piece, bool continues);

  // Keeps one sample function for each built-in of the library that has hidden captures. When C pushes such a built-in,
  // it names only the Builtin, and the sample supplies the captures.
  void note_specimen(Function& function);
  Function* specimen_of(const Executable& builtin) const;

  String* memory_error() const { return memory_error_; }
  void visit_roots(gc::RootVisitor& visitor) override;
  void prepare_for_other_languages(Thread& thread) override;

  // Where `next` last was in an object of another language, so that a traversal lists its keys only once.
  struct RecentTraversal {
    uint64_t object = 0;  // Only compared.
    Value keys;
    uint64_t position = 0;
  };

  RecentTraversal recent_traversal;
  int64_t recent_misfit = 0;      // The index that last showed a table to be no list.
  Function* collector = nullptr;  // `collectgarbage`, whose settings lua_gc shares.
  bool is_made_by_c = false;
  std::unique_ptr<Extension> extension;

 private:
  std::array<String*, kMetamethodCount> metamethod_names_{};
  std::vector<Function*> specimens_;
  String* memory_error_ = nullptr;
  bool warnings_on_ = false;
  bool in_warning_ = false;
};

}  // namespace weft::lua
