#include "vm/js/runtime/realm.h"

#include "vm/bytecode/code.h"
#include "vm/js/builtins/builtins.h"
#include "vm/js/runtime/bigint.h"
#include "vm/js/runtime/border.h"
#include "vm/js/runtime/cell_kinds.h"
#include "vm/js/runtime/modules.h"
#include "vm/object/access_plan.h"
#include "vm/stack/scanned_call.h"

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
      space.shapes.with_name(*space.shapes.with_name(*pair, realm.names.value.name()), realm.names.done.name());

  Function* function_prototype = Function::initialize(allocate_cell(thread, sizeof(Function)),
                                                      Object::empty_shape(thread, Function::kLazyClass, root), root,
                                                      &kEmptyFunction, FunctionKind::Method, 0);
  Array* array_prototype =
      Array::initialize(allocate_cell(thread, sizeof(Array)), Object::empty_shape(thread, Array::kClass, root), root);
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

Realm& Realm::install(Thread& thread, Host& host) {
  thread.runtime->language(LanguageId::JavaScript) = std::make_unique<Realm>();
  Realm& realm = of(thread);
  realm.host = &host;
  register_cell_kinds(heap_of(thread));
  register_bigint_kind(thread);
  realm.names = make_names(thread);
  realm.make_intrinsics(thread);
  return realm;
}

Realm& Realm::create_another(Thread& thread) {
  Realm& model = first(thread);
  Realm& realm = *model.others_.emplace_back(std::make_unique<Realm>(&model));
  realm.number = static_cast<uint16_t>(model.others_.size());
  realm.names = model.names;
  realm.host = model.host;
  realm.prototypes_have_indices = model.prototypes_have_indices;
  Scope scope(thread, realm);
  realm.make_intrinsics(thread);
  return realm;
}

Realm& Realm::of(Thread& thread, weft::Function& function) {
  Realm& realm = first(thread);
  if (!function.is_embedded()) return realm;
  if (function.executable->is_script())
    return static_cast<Realm&>(*static_cast<Code*>(function.executable)->description.language);
  return function.state == 0 ? realm : *realm.others_[function.state - 1];
}

Realm& Realm::current(Thread& thread) {
  if (entered_) return *entered_;
  weft::Function* function = top_function(thread);
  return function ? of(thread, *function) : *this;
}

void Realm::note_prototype_index(Thread& thread) {
  auto note = [](Realm& realm) {
    realm.prototypes_have_indices = true;
    realm.first_prototype_index.fire();
  };
  note(first(thread));
  for (const auto& other : first(thread).others_) note(*other);
}

void Realm::make_intrinsics(Thread& thread) {
  make_foundation(thread, *this);
  for (auto* install : {install_object, install_function, install_errors, install_symbol, install_boolean,
                        install_iterator, install_array, install_promise, install_reflect, install_proxy,
                        install_global, install_generators, install_library})
    install(thread);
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

Result<Value> Realm::get(Thread& thread, Value receiver, Value key) {
  return js::get(thread, receiver, TRY(to_property_key(thread, key)));
}

Result<void> Realm::set(Thread& thread, Value receiver, Value key, Value value, bool) {
  TRY(try_set(thread, receiver, TRY(to_property_key(thread, key)), value));
  return {};
}

Result<Value> Realm::call_handler(Thread& thread, Value callee) { return throw_is_not(thread, callee, "a function"); }

void Realm::finalize(Thread& thread, Value object) { finalizer(thread, *object.as_js_object()); }

Thrown Realm::exceed(Thread& thread, Limit limit) {
  if (limit == Limit::Memory) return throw_range_error(thread, "Out of memory");
  Value error = Error::create(thread, Intrinsic::RangeError, "Maximum call stack size exceeded");
  return limit == Limit::ErrorHandling ? thread.raise_unhandled(error) : throw_value(thread, error);
}

void Realm::visit_roots(gc::RootVisitor& visitor) {
  for (PropertyKey key : std::bit_cast<std::array<PropertyKey, sizeof(Names) / sizeof(PropertyKey)>>(names))
    visitor.root(key.name());
  for (Object* object : intrinsics_) visitor.root(object);
  for (Shape* shape : {object_shape, array_shape, iterator_result_shape}) visitor.root(shape);
  for (Shape* shape : function_shapes) visitor.root(shape);
  visitor.root(global);
  for (const auto& part : parts_)
    if (part) part->visit_roots(visitor);
  if (number != 0) return;
  for (const auto& other : others_) other->visit_roots(visitor);
  for (const Job& job : jobs) job.visit_roots(visitor);
  host->visit_roots(visitor);
  if (border) border->visit_roots(visitor);
}

}  // namespace weft::js
