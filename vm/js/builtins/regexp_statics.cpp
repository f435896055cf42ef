// `RegExp.$1`, `RegExp.lastMatch` and their kin, as in the proposal "Legacy RegExp features".
#include "vm/js/builtins/regexp.h"

namespace weft::js {
namespace {

// The parts of the last match that are not groups. A group is given by its number.
constexpr int kBefore = -1, kAfter = -2, kLastGroup = -3;

Result<LastMatch*> last_match_for(Thread& thread, Arguments arguments) {
  if (!arguments.receiver().is_identical(intrinsic(thread, Intrinsic::RegExp)))
    return throw_incompatible_receiver(thread, arguments.receiver());
  return &LastMatch::of(thread);
}

Result<Value> read_part(Thread& thread, LastMatch& last, int part) {
  Value empty = names(thread).empty.name();
  if (!last.subject) return empty;
  String* subject = last.subject;
  String* input = last.input;
  RegExpMatcher matcher(thread, last.compiled, subject);
  if (!TRY(matcher.find(last.begin, true))) return empty;
  last.input = input;
  if (part == kBefore) return substring(thread, subject, 0, matcher.begin());
  if (part == kAfter) return substring(thread, subject, matcher.end(), subject->length);
  size_t group = part == kLastGroup ? std::max<size_t>(matcher.group_count() - 1, 1) : part;
  Value text = group < matcher.group_count() ? matcher.capture(group) : empty;
  return text.is_undefined() ? empty : text;
}

template <int kPart>
Result<Value> get_part(Thread& thread, Arguments arguments) {
  return read_part(thread, *TRY(last_match_for(thread, arguments)), kPart);
}

Result<Value> get_input(Thread& thread, Arguments arguments) {
  String* input = TRY(last_match_for(thread, arguments))->input;
  return input ? input : names(thread).empty.name();
}

Result<Value> set_input(Thread& thread, Arguments arguments) {
  LastMatch* last = TRY(last_match_for(thread, arguments));
  last->input = TRY(to_string(thread, arguments[0]));
  return Value::undefined();
}

constexpr Native kAccessors[] = {
    {"get RegExp.input", get_input},
    {"set RegExp.input", set_input, 1},
    {"get RegExp.$_", get_input},
    {"set RegExp.$_", set_input, 1},
    {"get RegExp.lastMatch", get_part<0>},
    {"get RegExp.$&", get_part<0>},
    {"get RegExp.lastParen", get_part<kLastGroup>},
    {"get RegExp.$+", get_part<kLastGroup>},
    {"get RegExp.leftContext", get_part<kBefore>},
    {"get RegExp.$`", get_part<kBefore>},
    {"get RegExp.rightContext", get_part<kAfter>},
    {"get RegExp.$'", get_part<kAfter>},
    {"get RegExp.$1", get_part<1>},
    {"get RegExp.$2", get_part<2>},
    {"get RegExp.$3", get_part<3>},
    {"get RegExp.$4", get_part<4>},
    {"get RegExp.$5", get_part<5>},
    {"get RegExp.$6", get_part<6>},
    {"get RegExp.$7", get_part<7>},
    {"get RegExp.$8", get_part<8>},
    {"get RegExp.$9", get_part<9>},
};

}  // namespace

void install_regexp_statics(Thread& thread, Object& constructor) { define_natives(thread, constructor, kAccessors); }

}  // namespace weft::js
