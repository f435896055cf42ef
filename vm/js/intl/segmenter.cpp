// #segmenter-objects
#include <unicode/ubrk.h>

#include "vm/js/builtins/string.h"
#include "vm/js/intl/service.h"
#include "vm/js/runtime/memory.h"

namespace weft::js::intl {
namespace {

using Breaks = Owned<UBreakIterator, ubrk_close>;

struct Segmenter final : Service {
  static constexpr Intrinsic kId = Intrinsic::Segmenter;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.Segmenter");
  static constexpr size_t kBytes = 2 << 10;

  Result<void> initialize(Thread& thread, Value locales, Value given) {
    ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
    Options options = TRY(Options::from(thread, given));
    TRY(options.skip_matcher());
    std::string granularity = TRY(options.choice("granularity", {"grapheme", "word", "sentence"}, "grapheme"));
    settings.add("locale", locale.name());
    settings.add("granularity", granularity);
    type = granularity == "word" ? UBRK_WORD : granularity == "sentence" ? UBRK_SENTENCE : UBRK_CHARACTER;
    Status status;
    breaks.reset(ubrk_open(type, locale.icu_name().c_str(), nullptr, 0, status));
    return status.check(thread);
  }

  UBreakIteratorType type = UBRK_CHARACTER;
  Breaks breaks;
};

// One text, which its Segments object and that object's iterators share.
struct Segmentation {
  std::u16string units;
  Breaks breaks;
  bool is_of_words = false;
  gc::Charge charge;
};

struct Segments : Object {
  static const ObjectClass kClass, kIteratorClass;

  void visit_references(gc::Visitor& visitor) { visitor.slot(input); }
  int32_t length() const { return static_cast<int32_t>(text->units.size()); }

  // Gives the segment that begins at `position`, and moves `position` to its end.
  Value take_segment(Thread& thread) {
    int32_t begin = std::exchange(position, ubrk_following(text->breaks.get(), position));
    Object* data = Object::create(thread);
    define_value(thread, *data, "segment", substring(thread, input.get().as_string(), begin, position), kPlain);
    data->add_own(thread, names(thread).index, Value::integer(begin));
    data->add_own(thread, names(thread).input, input.get());
    if (!text->is_of_words) return data;
    bool is_word = ubrk_getRuleStatus(text->breaks.get()) >= UBRK_WORD_NONE_LIMIT;
    define_value(thread, *data, "isWordLike", Value::boolean(is_word), kPlain);
    return data;
  }

  Slot input;
  std::shared_ptr<Segmentation> text;
  int32_t position;
};

constinit const ObjectClass Segments::kClass = define_class<Segments>("Segments");
constinit const ObjectClass Segments::kIteratorClass = define_class<Segments>("Segmenter String Iterator");

Result<Value> segment(Thread& thread, Arguments arguments) {
  Segmenter* self = TRY(service_of<Segmenter>(thread, arguments.receiver()));
  String* input = flatten(thread, TRY(to_string(thread, arguments[0])));
  size_t bytes = Segmenter::kBytes + input->length * sizeof(char16_t);
  TRY(require_memory(thread, bytes));
  auto text = std::make_shared<Segmentation>();
  text->charge.add(heap_of(thread), bytes);
  text->units = to_utf16(StringView(*input));
  text->is_of_words = self->type == UBRK_WORD;
  Status status;
  text->breaks.reset(ubrk_clone(self->breaks.get(), status));
  TRY(status.check(thread));
  ubrk_setText(text->breaks.get(), text->units.data(), static_cast<int32_t>(text->units.size()), status);
  auto* segments = create<Segments>(thread, intrinsic(thread, Intrinsic::SegmentsPrototype));
  segments->input.initialize(heap_of(thread), input);
  segments->text = std::move(text);
  heap_of(thread).note_held_outside(*segments, bytes);
  return segments;
}

Result<Value> containing(Thread& thread, Arguments arguments) {
  Segments* self = TRY(receiver_as<Segments>(thread, arguments));
  double wanted = TRY(to_integer_or_infinity(thread, arguments[0]));
  if (wanted < 0 || wanted >= self->length()) return Value::undefined();
  UBreakIterator* breaks = self->text->breaks.get();
  ubrk_following(breaks, static_cast<int32_t>(wanted));
  self->position = ubrk_previous(breaks);
  return self->take_segment(thread);
}

Result<Value> create_iterator(Thread& thread, Arguments arguments) {
  Segments* self = TRY(receiver_as<Segments>(thread, arguments));
  auto* iterator =
      create<Segments>(thread, intrinsic(thread, Intrinsic::SegmentIteratorPrototype), Segments::kIteratorClass);
  iterator->input.initialize(heap_of(thread), self->input.get());
  iterator->text = self->text;
  return iterator;
}

Result<Value> step(Thread& thread, Value iterator) {
  if (!iterator.is_instance() || &as_instance(iterator)->object_class() != &Segments::kIteratorClass)
    return throw_incompatible_receiver(thread, iterator);
  auto& self = static_cast<Segments&>(*as_instance(iterator));
  return self.position < self.length() ? self.take_segment(thread) : Value::nil();
}

constexpr Native kConstructor("Intl.Segmenter", construct_service<Segmenter>);
constexpr Native kMethods[] = {{"Intl.Segmenter.prototype.resolvedOptions", resolved_options<Segmenter>},
                               {"Intl.Segmenter.prototype.segment", segment, 1}};
constexpr Native kSegmentsMethods[] = {{"%SegmentsPrototype%.containing", containing, 1},
                                       {"%SegmentsPrototype%[Symbol.iterator]", create_iterator}};
constexpr NativeNext kNext("%SegmentIteratorPrototype%.next", step);

}  // namespace

void install_segmenter(Thread& thread) {
  define_service(thread, Segmenter::kId, kConstructor, kMethods);
  define_natives(thread, *define_prototype(thread, Intrinsic::SegmentsPrototype, Intrinsic::ObjectPrototype),
                 kSegmentsMethods);
  define_iterator_prototype(thread, Intrinsic::SegmentIteratorPrototype, kNext, Segments::kIteratorClass);
}

}  // namespace weft::js::intl
