// No script runs and nothing polls while a text is parsed, so values may wait in a plain vector.
#include <algorithm>
#include <vector>

#include "vm/js/builtins/json.h"
#include "vm/js/runtime/memory.h"
#include "vm/js/runtime/numbers.h"
#include "vm/js/support/number_text.h"

namespace weft::js {
namespace {

template <class Unit, bool kKeepsSources>
class JsonParser {
 public:
  JsonParser(Thread& thread, StringView text, std::span<const Unit> units)
      : thread_(thread), text_(text), begin_(units.data()), at_(begin_), end_(begin_ + units.size()) {}

  Result<Value> document() {
    Value result = TRY(value());
    if (skip_space() != kEnd) return unexpected();
    return result;
  }

 private:
  static constexpr int kEnd = -1;
  static constexpr size_t kMaxInlineSlots = 32;

  int peek() const { return at_ < end_ ? *at_ : kEnd; }
  bool at_digit() const { return peek() >= '0' && peek() <= '9'; }
  StringView since(const Unit* start) const { return text_.slice(start - begin_, at_ - begin_); }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  int skip_space() {
    while (at_ < end_ && (*at_ == ' ' || *at_ == '\n' || *at_ == '\t' || *at_ == '\r')) ++at_;
    return peek();
  }

  bool accept_token(char wanted) {
    skip_space();
    return accept(wanted);
  }

  WEFT_COLD Thrown unexpected() const {
    if (at_ == end_) return throw_syntax_error(thread_, "Unexpected end of JSON input");
    size_t position = at_ - begin_, line = 1 + std::count(begin_, at_, '\n'), column = 1;
    while (column <= position && *(at_ - column) != '\n') ++column;
    std::string what =
        *at_ < ' ' ? "control character" : "token '" + to_utf8(text_.slice(position, position + 1)) + "'";
    return throw_syntax_error(thread_, "Unexpected " + what + " in JSON at position " + std::to_string(position) +
                                           " (line " + std::to_string(line) + " column " + std::to_string(column) +
                                           ")");
  }

  Result<Value> value() {
    if constexpr (kKeepsSources) {
      int first = skip_space();
      const Unit* start = at_;
      if (first != '{' && first != '[') {
        Value primitive = TRY(bare_value());
        return create_pair(thread_, primitive, make_string(thread_, since(start)));
      }
    }
    return bare_value();
  }

  static Value value_in(Value record) { return as<Array>(record)->get_integer(0); }

  WEFT_INLINE Result<Value> bare_value() {
    switch (skip_space()) {
      case '{': return object();
      case '[': return array();
      case '"': return TRY(string());
      case 't': return keyword("true", Value::boolean(true));
      case 'f': return keyword("false", Value::boolean(false));
      case 'n': return keyword("null", Value::null());
      default: return number();
    }
  }

  Result<Value> keyword(std::string_view spelling, Value meaning) {
    for (char letter : spelling) {
      if (!accept(letter)) return unexpected();
    }
    return meaning;
  }

  Result<void> digits() {
    if (!at_digit()) return unexpected();
    while (at_digit()) ++at_;
    return {};
  }

  Result<Value> number() {
    const Unit* start = at_;
    bool is_negative = accept('-');
    if (!accept('0')) TRY(digits());
    const Unit* whole_end = at_;
    if (accept('.')) TRY(digits());
    if (accept('e') || accept('E')) {
      if (!accept('+')) accept('-');
      TRY(digits());
    }
    if (at_ != whole_end || at_ - start > 15) return number_value(string_to_number(since(start)));
    int64_t whole = 0;
    for (const Unit* digit = start + is_negative; digit < at_; ++digit) whole = whole * 10 + (*digit - '0');
    return is_negative && whole == 0 ? Value::floating(-0.0) : Value::integer(is_negative ? -whole : whole);
  }

  StringView plain_run() {
    const Unit* start = at_;
    while (at_ < end_ && *at_ != '"' && *at_ != '\\' && *at_ >= ' ') ++at_;
    return since(start);
  }

  Result<char16_t> escape() {
    constexpr std::u16string_view kLetters = u"\"\\/bfnrt", kMeanings = u"\"\\/\b\f\n\r\t";
    if (size_t index = kLetters.find(peek()); index != kLetters.npos) {
      ++at_;
      return kMeanings[index];
    }
    if (!accept('u')) return unexpected();
    char16_t unit = 0;
    for (int count = 0; count < 4; ++count, ++at_) {
      if (digit_value(peek()) >= 16) return unexpected();
      unit = unit * 16 + digit_value(*at_);
    }
    return unit;
  }

  Result<String*> string() {
    if (!accept_token('"')) return unexpected();
    StringView run = plain_run();
    if (accept('"')) return make_string(thread_, run);
    StringBuilder result(thread_);
    for (result.append(run); !accept('"'); result.append(plain_run())) {
      if (!accept('\\')) return unexpected();
      result.append_unit(TRY(escape()));
    }
    return result.finish();
  }

  Result<void> check_pending() {
    checked_count_ = pending_.size() + pending_.size() / 16;
    if (charge_.grow_to(heap_of(thread_), checked_count_ * sizeof(Value))) return {};
    return kLanguage.exceed(thread_, Limit::Memory);
  }

  // Leaves the items between the brackets at the end of `pending_`, and gives the place where they begin.
  template <class Item>
  Result<size_t> list(char closer, Item item) {
    TRY(check_stack(thread_));
    size_t first = pending_.size();
    ++at_;
    if (accept_token(closer)) return first;
    do {
      pending_.push_back(TRY(item()));
      if (pending_.size() > checked_count_) [[unlikely]]
        TRY(check_pending());
    } while (accept_token(','));
    if (!accept(closer)) return unexpected();
    return first;
  }

  Result<Value> array() {
    size_t first = TRY(list(']', [&] { return value(); }));
    TRY(require_memory(thread_));
    Array* array = Array::create(thread_, std::span(pending_).subspan(first));
    if constexpr (kKeepsSources) {
      for (Value& item : std::span(pending_).subspan(first)) item = value_in(item);
      array = as<Array>(create_pair(thread_, Array::create(thread_, std::span(pending_).subspan(first)), array));
    }
    pending_.resize(first);
    return array;
  }

  Result<Value> object() {
    size_t first = TRY(list('}', [&]() -> Result<Value> {
      pending_.push_back(PropertyKey::from_string(thread_, TRY(string())).raw());
      if (!accept_token(':')) return unexpected();
      return value();
    }));
    TRY(require_memory(thread_));
    size_t count = (pending_.size() - first) / 2;
    Object* object =
        Object::create(thread_, intrinsic(thread_, Intrinsic::ObjectPrototype), std::min(count, kMaxInlineSlots));
    for (size_t index = first; index < pending_.size(); index += 2) {
      object->put_own(thread_, PropertyKey::from_raw(pending_[index]), pending_[index + 1]);
    }
    if constexpr (kKeepsSources) {
      Object* values =
          Object::create(thread_, intrinsic(thread_, Intrinsic::ObjectPrototype), std::min(count, kMaxInlineSlots));
      for (size_t index = first; index < pending_.size(); index += 2)
        values->put_own(thread_, PropertyKey::from_raw(pending_[index]), value_in(pending_[index + 1]));
      object = as<Array>(create_pair(thread_, values, object));
    }
    pending_.resize(first);
    return object;
  }

  Thread& thread_;
  StringView text_;
  const Unit* const begin_;
  const Unit* at_;
  const Unit* const end_;
  std::vector<Value> pending_;
  size_t checked_count_ = 1 << 12;  // This many pending values are known to fit the heap's limit.
  gc::Charge charge_;
};

}  // namespace

Result<Value> parse_json(Thread& thread, StringView text) {
  return text.visit(
      [&]<class Unit>(std::span<const Unit> units) { return JsonParser<Unit, false>(thread, text, units).document(); });
}

Result<Value> parse_json_with_sources(Thread& thread, StringView text) {
  return text.visit(
      [&]<class Unit>(std::span<const Unit> units) { return JsonParser<Unit, true>(thread, text, units).document(); });
}

}  // namespace weft::js
