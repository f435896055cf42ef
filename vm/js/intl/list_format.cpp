// #listformat-objects
#include "vm/js/intl/list_format.h"

#include "vm/js/builtins/string.h"
#include "vm/js/intl/service.h"
#include "vm/js/runtime/memory.h"

namespace weft::js::intl {
namespace {

struct ListFormat final : Service {
  static constexpr Intrinsic kId = Intrinsic::ListFormat;
  static constexpr ObjectClass kClass = define_class<ServiceObject>("Intl.ListFormat");
  static constexpr size_t kBytes = 1 << 10;

  Result<void> initialize(Thread& thread, Value locales, Value given) {
    ResolvedLocale locale(TRY(to_locale_list(thread, locales)));
    Options options = TRY(Options::from(thread, given));
    TRY(options.skip_matcher());
    std::string type = TRY(options.choice("type", {"conjunction", "disjunction", "unit"}, "conjunction"));
    std::string style = TRY(options.choice("style", {"long", "short", "narrow"}, "long"));
    settings.add("locale", locale.name());
    settings.add("type", type);
    settings.add("style", style);
    Status status;
    writer.open(locale.icu_name(), type, style, status);
    return status.check(thread);
  }

  ListWriter writer;
};

template <bool kGivesParts>
Result<Value> format(Thread& thread, Arguments arguments) {
  constexpr size_t kUnitsPerSeparator = 32, kBytesPerUnit = 16;  // Generous guesses.
  ListFormat* self = TRY(service_of<ListFormat>(thread, arguments.receiver()));
  std::vector<std::u16string> items;
  size_t length = 0;
  auto add = [&](Value item) -> Result<void> {
    if (!item.is_string()) return throw_is_not(thread, item, "a string");
    length += item.as_string()->length + kUnitsPerSeparator;
    if (length > kMaxStringLength) return throw_range_error(thread, "Invalid string length");
    TRY(require_memory(thread, length * kBytesPerUnit));
    items.push_back(to_utf16(view_of(thread, item.as_string())));
    return {};
  };
  if (!arguments[0].is_undefined()) TRY(iterate(thread, arguments[0], add));
  Status status;
  TextParts parts = self->writer.write(items, status);
  TRY(status.check(thread));
  return kGivesParts ? to_array(thread, parts) : to_value(thread, join(parts));
}

constexpr Native kConstructor("Intl.ListFormat", construct_service<ListFormat>);
constexpr Native kMethods[] = {{"Intl.ListFormat.prototype.resolvedOptions", resolved_options<ListFormat>},
                               {"Intl.ListFormat.prototype.format", format<false>, 1},
                               {"Intl.ListFormat.prototype.formatToParts", format<true>, 1}};

}  // namespace

void ListWriter::open(const std::string& locale, std::string_view type, std::string_view style, Status& status) {
  formatter_.reset(ulistfmt_openForType(locale.c_str(),
                                        type == "unit"          ? ULISTFMT_TYPE_UNITS
                                        : type == "conjunction" ? ULISTFMT_TYPE_AND
                                                                : ULISTFMT_TYPE_OR,
                                        style == "long"     ? ULISTFMT_WIDTH_WIDE
                                        : style == "narrow" ? ULISTFMT_WIDTH_NARROW
                                                            : ULISTFMT_WIDTH_SHORT,
                                        status));
}

TextParts ListWriter::write(const std::vector<std::u16string>& items, Status& status) const {
  std::vector<const char16_t*> starts;
  std::vector<int32_t> lengths;
  for (const std::u16string& item : items) {
    starts.push_back(item.data());
    lengths.push_back(static_cast<int32_t>(item.size()));
  }
  Owned<UFormattedList, ulistfmt_closeResult> result(ulistfmt_openResult(status));
  ulistfmt_formatStringsToResult(formatter_.get(), starts.data(), lengths.data(), static_cast<int32_t>(items.size()),
                                 result.get(), status);
  Formatted list = Formatted::of(ulistfmt_resultAsValue(result.get(), status), status);
  std::erase_if(list.fields, [](const Field& field) { return field.category != UFIELD_CATEGORY_LIST_SPAN; });
  return list.split([](const Field&) { return "element"; });
}

void install_list_format(Thread& thread) { define_service(thread, ListFormat::kId, kConstructor, kMethods); }

}  // namespace weft::js::intl
