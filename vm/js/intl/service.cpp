#include "vm/js/intl/service.h"

#include "vm/js/runtime/memory.h"

namespace weft::js::intl {
namespace {

struct LegacySymbol final : RealmPart {
  static constexpr Id kId = Id::Intl;

  static PropertyKey of(Thread& thread) {
    Symbol*& symbol = Realm::of(thread).part<LegacySymbol>().symbol;
    if (!symbol) symbol = Symbol::create(thread, from_utf8(thread, "IntlLegacyConstructedSymbol"));
    return symbol;
  }
  void visit_roots(gc::RootVisitor& visitor) override { visitor.root(symbol); }

  Symbol* symbol = nullptr;
};

bool has_class(Value value, const ObjectClass& object_class) {
  return value.is_instance() && &as_instance(value)->object_class() == &object_class;
}

constexpr Native kSupportedLocalesOf("Intl.supportedLocalesOf", supported_locales_of, 1);

}  // namespace

Result<ServiceObject*> to_service_object(Thread& thread, Value value, const ObjectClass& object_class) {
  if (!has_class(value, object_class)) return throw_incompatible_receiver(thread, value);
  return static_cast<ServiceObject*>(as_instance(value));
}

Value wrap_service(Thread& thread, Object* prototype, const ObjectClass& object_class, std::unique_ptr<Service> service,
                   size_t bytes) {
  auto* object = create<ServiceObject>(thread, prototype, object_class);
  object->service = std::move(service);
  object->charge.add(heap_of(thread), bytes);
  heap_of(thread).note_held_outside(*object, bytes);
  return object;
}

Result<Value> chain_legacy_object(Thread& thread, Arguments arguments, Intrinsic constructor, Value made) {
  Value self = arguments.receiver();
  if (arguments.new_target() || !TRY(ordinary_has_instance(thread, intrinsic(thread, constructor), self))) return made;
  TRY(define_property_or_throw(thread, self, LegacySymbol::of(thread), PropertyDescriptor::of(made, kConstant)));
  return self;
}

Result<Value> unwrap_legacy_object(Thread& thread, Value value, Intrinsic constructor,
                                   const ObjectClass& object_class) {
  if (has_class(value, object_class) || !TRY(ordinary_has_instance(thread, intrinsic(thread, constructor), value)))
    return value;
  return get(thread, value, LegacySymbol::of(thread));
}

Value bound_function(Thread& thread, ServiceObject& object, const Native& native) {
  if (object.bound.is_nil()) object.bound.set(heap_of(thread), object, Function::create(thread, native, {&object}));
  return object.bound.get();
}

void define_service(Thread& thread, Intrinsic id, const Native& native, std::span<const Native> methods) {
  auto [constructor, prototype] = define_constructor(thread, id, native, {.is_global = false});
  if (id != Intrinsic::Locale) define_native(thread, *constructor, kSupportedLocalesOf);
  define_natives(thread, *prototype, methods);
  define_to_string_tag(thread, *prototype, native.name);
  define_value(thread, *intrinsic(thread, Intrinsic::Intl), native.key(), constructor);
}

}  // namespace weft::js::intl
