#include "vm/js/runtime/realm.h"

#include "vm/bytecode/code.h"
#include "vm/js/builtins/builtins.h"
#include "vm/js/builtins/lazy_property.h"
#include "vm/js/crossing/crossing.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/cell_kinds.h"
#include "vm/js/runtime/modules.h"
#include "vm/js/runtime/pristine.h"
#include "vm/object/access_plan.h"
#include "vm/stack/scanned_call.h"
#include "vm/stack/slowdown.h"

namespace weft::js {
namespace {

constexpr Native kEmptyFunction("", [](Thread&, Arguments) -> Result<Value> { return Value::undefined(); });

Names make_names(Thread& thread) {
  Names result;
#define WEFT_NAME(member, text) result.member = PropertyKey::from_name(thread.runtime->string(text));
  WEFT_JS_NAMES(WEFT_NAME)
#undef WEFT_NAME
#define WEFT_SYMBOL(member, text) \
  result.symbol_##member = Symbol::create(thread, thread.runtime->string("Symbol." text));
  WEFT_JS_SYMBOLS(WEFT_SYMBOL)
#undef WEFT_SYMBOL
  return result;
}

// What every built-in needs before it can be made.
void make_foundation(Thread& thread, Realm& realm) {
  Space& space = *thread.runtime;
  Object* root = realm[Intrinsic::ObjectPrototype] = Object::create(thread, nullptr);
  watch_object(space, *root);
  realm.object_shape = Object::empty_shape(thread, Object::kClass, root, Object::kDefaultInlineSlots);
  Shape* pair = Object::empty_shape(thread, Object::kClass, root, 2);
  realm.iterator_result_shape =
      space.shapes.with_name(*space.shapes.with_name(*pair, names(thread).value.name()), names(thread).done.name());

  Function* function_prototype = Function::initialize(allocate_cell(thread, sizeof(Function)),
                                                      Object::empty_shape(thread, Function::kLazyClass, root),
                                                      &kEmptyFunction, FunctionKind::Method, 0);
  Array* array_prototype =
      Array::initialize(allocate_cell(thread, sizeof(Array)), Object::empty_shape(thread, Array::kClass, root));
  realm[Intrinsic::FunctionPrototype] = function_prototype;
  realm[Intrinsic::ArrayPrototype] = array_prototype;
  realm.array_shape = Object::empty_shape(thread, Array::kClass, array_prototype);
  function_prototype->use_as_prototype(thread);
  define_prototype(thread, Intrinsic::IteratorPrototype, Intrinsic::ObjectPrototype);
  define_prototype(thread, Intrinsic::AsyncIteratorPrototype, Intrinsic::ObjectPrototype);

  realm.global = realm.global_variables = Object::create(thread, root, Shape::kMaxInlineSlots);
  watch_object(space, *realm.global);
}

}  // namespace

void Job::visit_roots(gc::RootVisitor& visitor) const {
  for (Value value : {first, second, third}) visit_root(visitor, value);
}

constinit const Language kLanguage;

Agent::Agent(Realm& main, Host& host) : LanguageState(main), host(host), known_realm_(&main) {}

Realm& Agent::realm_of_top_frame(Thread& thread) {
  weft::Function* function = top_function(thread);
  return function ? Realm::of(thread, *function) : Realm::main(thread);
}

void Agent::note_prototype_index(Thread& thread) {
  static constexpr Slowdown kSlowdown{
      "a prototype was given an index, so every hole and every new element of any array is looked up in prototypes",
      "keep numbered properties out of objects that others inherit from"};
  if (!prototypes_have_indices) confirm_slowdown(*thread.runtime, kSlowdown);
  prototypes_have_indices = true;
  first_prototype_index.fire();
}

void Agent::visit_roots(gc::RootVisitor& visitor) {
  for (PropertyKey key : std::bit_cast<std::array<PropertyKey, sizeof(Names) / sizeof(PropertyKey)>>(names))
    visitor.root(key.name());
  visitor.root(resumer);
  if (running_job.is_cell()) visitor.root(running_job.as_cell());
  visit_root(visitor, async_context);
  parts_.visit_roots(visitor);
  for (const Job& job : jobs) job.visit_roots(visitor);
  host.visit_roots(visitor);
}

Realm& Realm::install(Thread& thread, Host& host) {
  auto& realm = create<Realm>(*thread.runtime, kLanguage, Role::Main);
  thread.runtime->add_language(std::make_unique<Agent>(realm, host));
  realm.agent = &Agent::of(thread);
  register_cell_kinds(heap_of(thread));
  register_bigint_kind(thread);
  realm.agent->names = make_names(thread);
  realm.make_intrinsics(thread);
  return realm;
}

Realm& Realm::create_another(Thread& thread) {
  static constexpr Slowdown kSlowdown{"a second context was made, so each built-in must look up the one that it is in",
                                      "run the code in the first context, unless it needs globals of its own"};
  confirm_slowdown(*thread.runtime, kSlowdown);
  auto& realm = create<Realm>(*thread.runtime, kLanguage, Role::Other);
  realm.agent = &Agent::of(thread);
  realm.agent->known_realm_ = nullptr;
  Scope scope(thread, realm);
  realm.make_intrinsics(thread);
  return realm;
}

Realm& Realm::of(Thread& thread, weft::Function& function) {
  if (!function.is_embedded()) return main(thread);
  const Executable& executable = *function.executable;
  weft::Realm* realm =
      executable.is_script() ? static_cast<const Code&>(executable).description.realm : function.own_realm();
  return realm && &realm->language() == &kLanguage ? static_cast<Realm&>(*realm) : main(thread);
}

void Realm::make_intrinsics(Thread& thread) {
  make_foundation(thread, *this);
  for (auto* install : {install_object, install_function, install_errors, install_symbol, install_boolean,
                        install_iterator, install_array, install_promise, install_reflect, install_proxy,
                        install_global, install_generators, install_library, install_lazy_globals})
    install(thread);
  if (thread.runtime->options.explains) watch_all_that_is_pristine(thread);
}

Object* Realm::prototype_of_primitive(Value value) {
  switch (value.tag()) {
    case Tag::False:
    case Tag::True: return (*this)[Intrinsic::BooleanPrototype];
    case Tag::Integer:
    case Tag::Float: return (*this)[Intrinsic::NumberPrototype];
    case Tag::String: return (*this)[Intrinsic::StringPrototype];
    case Tag::Symbol: return (*this)[Intrinsic::SymbolPrototype];
    case Tag::BigInt: return (*this)[Intrinsic::BigIntPrototype];
    default: return nullptr;
  }
}

const Protocol& Language::protocol() const { return kAnswers; }

Result<Value> Language::get(Thread& thread, Value receiver, Value key) const {
  return js::get(thread, receiver, TRY(to_property_key(thread, key)));
}

Result<void> Language::set(Thread& thread, Value receiver, Value key, Value value, bool) const {
  TRY(try_set(thread, receiver, TRY(to_property_key(thread, key)), value));
  return {};
}

Result<Value> Language::call_handler(Thread& thread, Value callee) const {
  return throw_is_not(thread, callee, "a function");
}

Thrown Language::exceed(Thread& thread, Limit limit) const {
  if (limit == Limit::Memory) return throw_range_error(thread, "Out of memory");
  Value error = Error::create(thread, Intrinsic::RangeError, "Maximum call stack size exceeded");
  return limit == Limit::ErrorHandling ? thread.raise_unhandled(error) : throw_value(thread, error);
}

void Realm::visit_roots(gc::RootVisitor& visitor) const {
  for (Object* object : intrinsics_) visitor.root(object);
  for (Shape* shape : {object_shape, array_shape, iterator_result_shape}) visitor.root(shape);
  for (Shape* shape : function_shapes) visitor.root(shape);
  visitor.root(global);
  parts_.visit_roots(visitor);
}

}  // namespace weft::js
