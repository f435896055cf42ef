// JavaScript's part of a runtime: the global object, the intrinsics, and what the host and the border supply.
//
// The runtime holds the first realm, and that holds any others. They share their names, jobs, host and border. The
// current realm is that of the top frame's function: a script's Code has it for its language, and a native its number.
#pragma once

#include <deque>

#include "vm/js/runtime/function.h"
#include "vm/js/runtime/names.h"
#include "vm/stack/runtime.h"

namespace weft::js {

class Border;
class Host;

// A constructor comes just before its prototype. The realm makes ObjectPrototype, FunctionPrototype, IteratorPrototype
// and AsyncIteratorPrototype, empty, before any built-in is installed.
// clang-format off
enum class Intrinsic : uint8_t {
  Object, ObjectPrototype, Function, FunctionPrototype, Array, ArrayPrototype, Boolean, BooleanPrototype,
  Symbol, SymbolPrototype, String, StringPrototype, Number, NumberPrototype, BigInt, BigIntPrototype,
  Error, ErrorPrototype, EvalError, EvalErrorPrototype, RangeError, RangeErrorPrototype,
  ReferenceError, ReferenceErrorPrototype, SyntaxError, SyntaxErrorPrototype, TypeError, TypeErrorPrototype,
  URIError, URIErrorPrototype, AggregateError, AggregateErrorPrototype,
  Iterator, IteratorPrototype, Promise, PromisePrototype, Date, DatePrototype, RegExp, RegExpPrototype,
  Map, MapPrototype, Set, SetPrototype, WeakMap, WeakMapPrototype, WeakSet, WeakSetPrototype,
  WeakRef, WeakRefPrototype, FinalizationRegistry, FinalizationRegistryPrototype,
  ArrayBuffer, ArrayBufferPrototype, SharedArrayBuffer, SharedArrayBufferPrototype, DataView, DataViewPrototype,
  TypedArray, TypedArrayPrototype, Int8Array, Int8ArrayPrototype, Uint8Array, Uint8ArrayPrototype,
  Uint8ClampedArray, Uint8ClampedArrayPrototype, Int16Array, Int16ArrayPrototype, Uint16Array, Uint16ArrayPrototype,
  Int32Array, Int32ArrayPrototype, Uint32Array, Uint32ArrayPrototype, Float16Array, Float16ArrayPrototype,
  Float32Array, Float32ArrayPrototype, Float64Array, Float64ArrayPrototype, BigInt64Array, BigInt64ArrayPrototype,
  BigUint64Array, BigUint64ArrayPrototype,
  GeneratorFunction, GeneratorFunctionPrototype, AsyncFunction, AsyncFunctionPrototype,
  AsyncGeneratorFunction, AsyncGeneratorFunctionPrototype,

  GeneratorPrototype, AsyncGeneratorPrototype, AsyncIteratorPrototype, AsyncFromSyncIteratorPrototype,
  ArrayIteratorPrototype, StringIteratorPrototype, RegExpStringIteratorPrototype, MapIteratorPrototype,
  SetIteratorPrototype, IteratorHelperPrototype, WrapForValidIteratorPrototype,

  Eval, ThrowTypeError, ObjectToString, ArrayValues, ArrayIteratorNext, FunctionHasInstance, PromiseThen, RegExpExec,
  kCount
};
// clang-format on

constexpr Intrinsic prototype_of(Intrinsic constructor) {
  return static_cast<Intrinsic>(static_cast<size_t>(constructor) + 1);
}

// State that one part of the engine keeps for a realm. A subclass says which it is in `static constexpr Id kId`.
// It is destroyed before the cells are, so their destructors must not use it.
struct RealmPart {
  enum class Id : uint8_t { Globals, Compiler, Modules, RegExp, Math, Collation, Symbols, Arrays, kCount };

  virtual ~RealmPart() = default;
  virtual void visit_roots(gc::RootVisitor&) {}
};

struct Job {
  void visit_roots(gc::RootVisitor& visitor) const;

  Result<void> (*run)(Thread& thread, const Job& job);
  Value first, second, third;
};

class Realm final : public Language {
 public:
  static Realm& install(Thread& thread, Host& host);  // With every built-in.
  static Realm& create_another(Thread& thread);       // Likewise, but with none of the host's globals.
  static Realm& first(Thread& thread) { return static_cast<Realm&>(*thread.runtime->language(LanguageId::JavaScript)); }
  // Of the top frame, which a helper of optimized code does not have.
  static Realm& of(Thread& thread) {
    Realm& realm = first(thread);
    return realm.others_.empty() ? realm : realm.current(thread);
  }
  static Realm& of(Thread& thread, weft::Function& function);

  // Makes a realm the current one, whatever the top frame is. No script may run meanwhile.
  class Scope {
   public:
    Scope(Thread& thread, Realm& realm) : first_(first(thread)), outer_(std::exchange(first_.entered_, &realm)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { first_.entered_ = outer_; }

   private:
    Realm& first_;
    Realm* outer_;
  };

  explicit Realm(Realm* first = nullptr) : jobs(first ? first->jobs : own_jobs_) {}
  static void note_prototype_index(Thread& thread);

  Object*& operator[](Intrinsic id) { return intrinsics_[static_cast<size_t>(id)]; }
  Object* prototype_of_primitive(Value value);  // Null for undefined and null.

  template <class Part>
  Part& part() {
    std::unique_ptr<RealmPart>& known = parts_[static_cast<size_t>(Part::kId)];
    if (!known) known = std::make_unique<Part>();
    return static_cast<Part&>(*known);
  }

  std::string_view name() const override { return "js"; }
  // As sloppy code does them.
  Result<Value> get(Thread& thread, Value receiver, Value key) override;
  Result<void> set(Thread& thread, Value receiver, Value key, Value value, bool is_spelled) override;
  Result<Value> call_handler(Thread& thread, Value callee) override;
  void finalize(Thread& thread, Value object) override;
  Thrown exceed(Thread& thread, Limit limit) override;
  void visit_roots(gc::RootVisitor& visitor) override;

  Names names;
  Object* global = nullptr;
  // Holds the built-ins and what scripts declare with `var`. It is watched, and is the global object itself unless the
  // host has put another in front of it.
  Object* global_variables = nullptr;
  bool allows_eval = true;          // And the `Function` constructors.
  bool is_preparing_stack = false;  // In the first realm: Error.prepareStackTrace is running.
  Host* host = nullptr;
  Border* border = nullptr;  // In the first realm, once Lua is there too.
  std::deque<Job>& jobs;
  uint16_t number = 0;

  // Each has its intrinsic for a prototype.
  Shape* object_shape = nullptr;
  Shape* array_shape = nullptr;
  Shape* iterator_result_shape = nullptr;
  std::array<Shape*, 4> function_shapes{};  // Lazy ones: plain, generator, async, async generator.

  // Whether any prototype has ever had an indexed property or been exotic. Until then a hole reads as undefined.
  bool prototypes_have_indices = false;
  Watchpoint first_prototype_index;

  // For objects that were passed to Heap::mark_for_finalization.
  void (*finalizer)(Thread& thread, Object& object) = nullptr;

 private:
  [[gnu::noinline]] Realm& current(Thread& thread);
  void make_intrinsics(Thread& thread);

  std::deque<Job> own_jobs_;
  std::vector<std::unique_ptr<Realm>> others_;
  Realm* entered_ = nullptr;  // In the first.
  std::array<Object*, static_cast<size_t>(Intrinsic::kCount)> intrinsics_{};
  std::array<std::unique_ptr<RealmPart>, static_cast<size_t>(RealmPart::Id::kCount)> parts_;
};

inline const Names& names(Thread& thread) { return Realm::first(thread).names; }  // The same in all.
inline Object* intrinsic(Thread& thread, Intrinsic id) { return Realm::of(thread)[id]; }
inline gc::Heap& heap_of(Thread& thread) { return thread.runtime->heap; }

inline void visit_root(gc::RootVisitor& visitor, Value value) {
  if (value.is_cell()) visitor.root(value.as_cell());
}

}  // namespace weft::js
