// What Intl's service constructors, such as Collator and NumberFormat, have in common.
//
// Each has a Service, which lives outside the heap. A subclass has `kId`, the intrinsic of its constructor; `kClass`;
// `kBytes`, about what ICU allocates for one; and `Result<void> initialize(Thread&, Value locales, Value options)`.
#pragma once

#include "vm/js/builtins/library.h"
#include "vm/js/intl/negotiation.h"

namespace weft::js::intl {

struct Service {
  virtual ~Service() = default;

  Settings settings;
};

struct ServiceObject : Object {
  void visit_references(gc::Visitor& visitor) { visitor.slot(bound); }

  Slot bound;  // Its `format` or `compare`, once that has been asked for.
  std::unique_ptr<Service> service;
  gc::Charge charge;
};

Result<ServiceObject*> to_service_object(Thread& thread, Value value, const ObjectClass& object_class);
Value wrap_service(Thread& thread, Object* prototype, const ObjectClass& object_class, std::unique_ptr<Service> service,
                   size_t bytes);
// The first edition of ECMA-402 let a constructor, called without `new`, initialize its `this`. Such an object keeps
// the real service object under a symbol.
Result<Value> chain_legacy_object(Thread& thread, Arguments arguments, Intrinsic constructor, Value made);
Result<Value> unwrap_legacy_object(Thread& thread, Value value, Intrinsic constructor, const ObjectClass& object_class);
Value bound_function(Thread& thread, ServiceObject& object, const Native& native);  // Its state is the object.

// Defines the constructor as a property of `Intl`. All but Locale get `supportedLocalesOf`.
void define_service(Thread& thread, Intrinsic id, const Native& native, std::span<const Native> methods);

// Whether a constructor can be called without `new`. A Legacy one then also initializes its `this`.
enum class Calling : uint8_t { NeedsNew, Plain, Legacy };

template <class T, Calling kCalling = Calling::NeedsNew>
Result<Value> construct_service(Thread& thread, Arguments arguments) {
  if (kCalling == Calling::NeedsNew && !arguments.new_target()) return throw_needs_new(thread);
  Object* prototype = TRY(prototype_from_constructor(thread, arguments.new_target(), prototype_of(T::kId)));
  auto service = std::make_unique<T>();
  TRY(service->initialize(thread, arguments[0], arguments[1]));
  Value made = wrap_service(thread, prototype, T::kClass, std::move(service), T::kBytes);
  return kCalling == Calling::Legacy ? chain_legacy_object(thread, arguments, T::kId, made) : made;
}

template <class T>
Result<T*> service_of(Thread& thread, Value value) {
  return static_cast<T*>(TRY(to_service_object(thread, value, T::kClass))->service.get());
}

template <class T, Calling kCalling>
Result<ServiceObject*> unwrap_receiver(Thread& thread, Arguments arguments) {
  Value self = arguments.receiver();
  if (kCalling == Calling::Legacy) self = TRY(unwrap_legacy_object(thread, self, T::kId, T::kClass));
  return to_service_object(thread, self, T::kClass);
}

template <class T, Calling kCalling = Calling::NeedsNew>
Result<Value> resolved_options(Thread& thread, Arguments arguments) {
  return TRY((unwrap_receiver<T, kCalling>(thread, arguments)))->service->settings.to_object(thread);
}

// Caches services for toLocaleString and the like, which are mostly called many times with one locale and no options.
class ServiceCache final : public AgentPart {
 public:
  static constexpr Id kId = Id::Formats;

  // `use` is the cache's key. It must differ for whatever the service depends on besides the locale.
  template <class T, class... Details>
  static Result<std::shared_ptr<T>> find(Thread& thread, std::string use, Value locales, Value options,
                                         Details... details) {
    bool is_kept = options.is_undefined() && (locales.is_undefined() || locales.is_string());
    if (locales.is_string()) use += ' ' + to_utf8(thread, locales.as_string());
    auto& known = Agent::of(thread).part<ServiceCache>().services_;
    if (auto found = is_kept ? known.find(use) : known.end(); found != known.end())
      return std::static_pointer_cast<T>(found->second);
    auto service = std::make_shared<T>();
    TRY(service->initialize(thread, locales, options, details...));
    if (known.size() >= kMostKept) known.clear();
    if (is_kept) known.emplace(std::move(use), service);
    return service;
  }

 private:
  static constexpr size_t kMostKept = 64;

  std::map<std::string, std::shared_ptr<Service>> services_;
};

// `install` calls these. Each is in the file that its name suggests.
void install_collator(Thread& thread);
void install_date_time_format(Thread& thread);
void install_display_names(Thread& thread);
void install_duration_format(Thread& thread);
void install_list_format(Thread& thread);
void install_locale(Thread& thread);
void install_number_format(Thread& thread);
void install_plural_rules(Thread& thread);
void install_relative_time_format(Thread& thread);
void install_segmenter(Thread& thread);

}  // namespace weft::js::intl
