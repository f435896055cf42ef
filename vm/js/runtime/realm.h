// JavaScript as a Language, and its part of a runtime: one Agent, a main Realm, and another for each `vm` context.
//
// The current realm is that of the top frame's function. A script's function has it from its Code, and a built-in holds
// its own. So a realm lives for as long as any of its functions does.
#pragma once

#include <deque>

#include "vm/js/runtime/function.h"
#include "vm/js/runtime/names.h"
#include "vm/stack/runtime.h"

namespace weft::js {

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

  // These are null until they are first needed: see builtins/lazy_property.h.
  SuppressedError, SuppressedErrorPrototype, DisposableStack, DisposableStackPrototype,
  AsyncDisposableStack, AsyncDisposableStackPrototype, Atomics,
  Intl, Collator, CollatorPrototype, DateTimeFormat, DateTimeFormatPrototype, DisplayNames, DisplayNamesPrototype,
  DurationFormat, DurationFormatPrototype, ListFormat, ListFormatPrototype, Locale, LocalePrototype,
  NumberFormat, NumberFormatPrototype, PluralRules, PluralRulesPrototype,
  RelativeTimeFormat, RelativeTimeFormatPrototype, Segmenter, SegmenterPrototype,
  SegmentsPrototype, SegmentIteratorPrototype,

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

// State that one part of the engine keeps for a realm, or for the agent. It is made on first use. A subclass identifies
// itself with `static constexpr Id kId`. Its destructor must touch no cell, and no cell's destructor may use the part.
template <class PartId>
struct Part {
  using Id = PartId;

  virtual ~Part() = default;
  virtual void visit_roots(gc::RootVisitor&) {}
};

enum class RealmPartId : uint8_t { Globals, Compiler, RegExp, Math, Arrays, Pristine, Twins, Intl, kCount };
enum class AgentPartId : uint8_t { Modules, Collation, Formats, Symbols, Crossing, Growth, kCount };
using RealmPart = Part<RealmPartId>;
using AgentPart = Part<AgentPartId>;

template <class Id>
class Parts {
 public:
  template <class T>
  T& get() {
    std::unique_ptr<Part<Id>>& known = parts_[static_cast<size_t>(T::kId)];
    if (!known) known = std::make_unique<T>();
    return static_cast<T&>(*known);
  }
  void visit_roots(gc::RootVisitor& visitor) const {
    for (const auto& part : parts_)
      if (part) part->visit_roots(visitor);
  }

 private:
  std::array<std::unique_ptr<Part<Id>>, static_cast<size_t>(Id::kCount)> parts_;
};

struct Job {
  void visit_roots(gc::RootVisitor& visitor) const;

  Result<void> (*run)(Thread& thread, const Job& job);
  Value first, second, third;
};

class Language final : public weft::Language {
 public:
  constexpr Language()
      : weft::Language({.name = "js",
                        .has_handlers = true,
                        .own_tags = tag_bit(Tag::Instance) | tag_bit(Tag::Symbol) | tag_bit(Tag::BigInt)}) {}

  const Protocol& protocol() const override;
  const Inspector& inspector() const override;
  // As sloppy code does them.
  Result<Value> get(Thread& thread, Value receiver, Value key) const override;
  Result<void> set(Thread& thread, Value receiver, Value key, Value value, bool is_spelled) const override;
  Result<Value> call_handler(Thread& thread, Value callee) const override;
  Thrown exceed(Thread& thread, Limit limit) const override;
};

extern const Language kLanguage;

class Realm;

// What all the realms of a runtime share. #sec-agents
class Agent final : public LanguageState {
 public:
  static Agent& of(Thread& thread) { return static_cast<Agent&>(thread.state_of(kLanguage)); }
  Agent(Realm& main, Host& host);

  template <class T>
  T& part() {
    return parts_.get<T>();
  }
  void note_prototype_index(Thread& thread);
  void visit_roots(gc::RootVisitor& visitor) override;

  Names names;
  Host& host;
  std::deque<Job> jobs;
  Value running_job;            // The `first` of the job that is running, or nil.
  Value async_context;          // See async_context.h.
  Function* resumer = nullptr;  // What is called to resume a coroutine.
  // The total size of the agent's ArrayBuffers, for the host to report. It is shared because they outlive the agent.
  const std::shared_ptr<size_t> array_buffer_bytes = std::make_shared<size_t>();
  bool is_preparing_stack = false;  // Error.prepareStackTrace is running.
  bool maps_stacks = false;         // Stack traces show the places that source maps give.

  // Whether an object has gained or inherited an indexed property after it became a prototype. The objects that inherit
  // from it cannot be found, so from then on any hole may inherit a value.
  bool prototypes_have_indices = false;
  Watchpoint first_prototype_index;

  // A cache for Object::empty_shape. An entry is valid only as long as no shape has been collected.
  struct KnownShape {
    const Object* prototype;
    Shape* shape;
    uint64_t generation;
  };
  std::array<KnownShape, 64> known_shapes{};

 private:
  friend class Realm;

  [[gnu::noinline]] Realm& realm_of_top_frame(Thread& thread);

  // The current realm, if it is known without a look at the stack: there has only ever been one realm, or a Scope has
  // chosen one. Otherwise null.
  Realm* known_realm_;
  Parts<AgentPartId> parts_;
};

class Realm final : public weft::Realm {
 public:
  static Realm& install(Thread& thread, Host& host);  // Adds JavaScript to the runtime, with every built-in.
  static Realm& create_another(Thread& thread);       // With every built-in, but none of the host's globals.
  static Realm& main(Thread& thread) { return static_cast<Realm&>(Agent::of(thread).main_realm); }
  // The realm of the top frame. A helper of optimized code has no such frame, so it must not call this.
  static Realm& of(Thread& thread) {
    Agent& agent = Agent::of(thread);
    return agent.known_realm_ ? *agent.known_realm_ : agent.realm_of_top_frame(thread);
  }
  static Realm& of(Thread& thread, weft::Function& function);

  // Makes a realm the current one, whatever the top frame is. No script may run meanwhile.
  class Scope {
   public:
    Scope(Thread& thread, Realm& realm)
        : no_script_(*thread.runtime), agent_(Agent::of(thread)), outer_(std::exchange(agent_.known_realm_, &realm)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { agent_.known_realm_ = outer_; }

   private:
    NoCollectionScope no_script_;
    Agent& agent_;
    Realm* outer_;
  };

  Object*& operator[](Intrinsic id) { return intrinsics_[static_cast<size_t>(id)]; }
  Object* prototype_of_primitive(Value value);  // Null for undefined and null.

  template <class T>
  T& part() {
    return parts_.get<T>();
  }
  void visit_roots(gc::RootVisitor& visitor) const;

  Agent* agent = nullptr;
  Object* global = nullptr;
  // Holds the built-ins and what scripts declare with `var`. It is watched, and is the global object itself unless the
  // host has put another in front of it.
  Object* global_variables = nullptr;
  bool allows_eval = true;  // And the `Function` constructors.

  // The empty shapes whose prototypes are this realm's intrinsics.
  Shape* object_shape = nullptr;
  Shape* array_shape = nullptr;
  Shape* iterator_result_shape = nullptr;
  std::array<Shape*, 4> function_shapes{};  // Lazy ones: plain, generator, async, async generator.

 private:
  void make_intrinsics(Thread& thread);

  std::array<Object*, static_cast<size_t>(Intrinsic::kCount)> intrinsics_{};
  Parts<RealmPartId> parts_;
};

inline const Names& names(Thread& thread) { return Agent::of(thread).names; }
inline Object* intrinsic(Thread& thread, Intrinsic id) { return Realm::of(thread)[id]; }
inline gc::Heap& heap_of(Thread& thread) { return thread.runtime->heap; }

inline void visit_root(gc::RootVisitor& visitor, Value value) {
  if (value.is_cell()) visitor.root(value.as_cell());
}

}  // namespace weft::js
