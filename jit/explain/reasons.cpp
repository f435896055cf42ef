#include "jit/explain/reasons.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "jit/graph/front_end.h"
#include "jit/graph/history.h"
#include "vm/bytecode/source_text.h"
#include "vm/object/object.h"

namespace weft::jit {
namespace {

const Shape* shape_of(Value value) {
  return value.is_object() || value.is_instance() ? value.as_any_object()->shape : nullptr;
}

// Such as "an integer or a string".
std::string name_types(TagSet tags, const Vocabulary& words) {
  const std::pair<TagSet, std::string_view> names[] = {{type::kInteger, "an integer"},
                                                       {type::kFloat, "a float"},
                                                       {type::kString, "a string"},
                                                       {type::kBoolean, "a boolean"},
                                                       {type::kNil | type::kUndefined, words.no_value},
                                                       {type::kNull, "null"},
                                                       {type::kObject, words.object},
                                                       {type::kInstance, words.instance},
                                                       {type::kFunction, words.function},
                                                       {type::kUserdata | type::kPointer, "a userdata"},
                                                       {type::kThread, "a coroutine"},
                                                       {type::kSymbol, "a symbol"},
                                                       {type::kBigInt, "a BigInt"}};
  std::string text;
  for (auto [members, name] : names) {
    if ((tags & members) != 0) text.append(text.empty() ? "" : " or ").append(name);
  }
  return text;
}

// An operand that is not there has the tag Absent, which has no name.
std::string name_operands(TagSet firsts, TagSet seconds, const Vocabulary& words) {
  std::string first = name_types(firsts, words), second = name_types(seconds, words);
  if (second.empty()) return first;
  return fmt::format("{}{} and {}", first, first.find(" or ") != std::string::npos ? "," : "", second);
}

std::string reason_at_field(const PropertyCache& cache, Value holder, const Vocabulary& words) {
  const Shape* shape = shape_of(holder);
  if (holder.is_absent()) return "found that the variable had changed";
  if (shape == nullptr) return fmt::format("was applied to {}", name_types(tag_bit(holder.tag()), words));
  if (std::ranges::count(std::span(cache.cases, cache.case_count), shape, &PropertyCase::shape) != 0)
    return "met a shape or a value that it was not compiled for";
  std::string object = name_types(words.own_objects, words);
  return cache.case_count == 0 ? fmt::format("met {} of another kind", object)
                               : fmt::format("met {} of a new shape, having seen {}", object, cache.case_count);
}

std::string reason_at_operator(Value first, Value second, const Vocabulary& words) {
  std::string operands = name_operands(tag_bit(first.tag()), tag_bit(second.tag()), words);
  bool are_integers = first.is_integer() && (second.is_integer() || second.is_absent());
  if (first.is_float() && second.is_float()) return "met two floats, having seen other types or only whole results";
  return fmt::format(
      "met {}, {}", operands,
      are_integers ? "and either the type or the range of the result was new" : "which it was not compiled for");
}

}  // namespace

GenericSite::GenericSite(Code& code, uint32_t index)
    : subject(spell(code, index)),
      activity(activity_of(code, code.at(index))),
      words(front_end_of(code).vocabulary()),
      has_failed_guess(History::of(code) != nullptr && History::of(code)->failed_guesses.contains(index)) {
  if (activity != Activity::Field) return;
  Instruction instruction = code.at(index);
  is_megamorphic = code.feedback<PropertyCache>(instruction).megamorphic;
  if (info(instruction.opcode).x == Operand::Constant)
    field = fmt::format("`.{}`", printable(code.constants()[instruction.x].as_string()->view()));
}

void GenericSite::observe(Value first, Value second) {
  firsts |= tag_bit(first.tag());
  seconds |= tag_bit(second.tag());
  if (const Shape* shape = shape_of(first)) {
    has_override |= first.is_object() && (shape->may_have(Override::Index) || shape->may_have(Override::NewIndex));
    if (activity == Activity::Field) shapes.add(*shape);
  }
  timer.start(++count);
}

Reason GenericSite::reason() const {
  constexpr const char* kSteadyTypes =
      "let only one type come here: convert values earlier, or give each type its own copy of this code";
  constexpr const char* kHoist = "do it less often, as by keeping its result outside the loop";
  bool is_access = activity == Activity::Field || activity == Activity::Element;
  if (is_megamorphic || shapes.count() > PropertyCache::kMaxCases) {
    size_t shown = std::clamp<size_t>(shapes.count(), PropertyCache::kMaxCases, ShapeSurvey::kMaxShapes);
    bool is_exact = shapes.count() > PropertyCache::kMaxCases && shapes.count() <= ShapeSurvey::kMaxShapes;
    return {fmt::format("{} saw {}{} different shapes", subject, is_exact ? "" : "more than ", shown),
            shapes.count() > 1 ? shapes.advice() : "they came early on: give those objects a copy of this code", field};
  }
  if (has_failed_guess) return {subject + " is no longer specialized, since it has deoptimized", kSteadyTypes};
  if (is_access && !is_subset(firsts, words.own_objects | type::kAbsent))
    return {fmt::format("{} was applied to {}", subject, name_types(firsts, words)), kSteadyTypes};
  if (is_access && has_override && !words.overrides.empty())
    return {fmt::format("{} goes through {}", subject, words.overrides), "store the value in the object itself"};
  switch (activity) {
    case Activity::Field:
      return {subject + " is not a plain field, or is added in a way that cannot be cached",
              "give the object this field when it is made, and do not delete its fields"};
    case Activity::Element:
      if (is_subset(seconds, type::kInteger))
        return {subject + " is outside the elements, in a hole, or not in an array",
                "fill the array in order from its start, and read only within it"};
      return {fmt::format("{} had {} for a key", subject, name_types(seconds, words)),
              "use a named field, or small integers for keys, or look it up once and keep the result"};
    case Activity::Operator:
      if (is_subset(firsts | seconds, type::kNumber | type::kAbsent))
        return {subject + " sees numbers now, but has met other types or an error", kSteadyTypes};
      return {fmt::format("{} saw {}", subject, name_operands(firsts, seconds, words)),
              std::has_single_bit(firsts) && std::has_single_bit(seconds) ? kHoist : kSteadyTypes};
    case Activity::Call:
      return {fmt::format("{} called {}", subject, name_types(firsts, words)),
              "call a plain function of this language here, or hand over more work in each call"};
    case Activity::Loop:
      return {subject + " has bounds or an iterator for which there is no fast form",
              "count with integers over an array"};
    case Activity::Other: return {subject + " is left to the runtime", kHoist};
  }
}

Reason reason_for_exit(Code& code, uint32_t index, ExitReason::Kind kind, Value first, Value second) {
  Instruction instruction = code.at(index);
  Vocabulary words = front_end_of(code).vocabulary();
  std::string subject = spell(code, index) + ' ';
  if (kind == ExitReason::kUnreached)
    return {subject + "ran for the first time",
            "nothing, unless the run is short: then move this rare case to a function of its own"};
  constexpr const char* kSteadyTypes = "keep to the type that came first, or let both come from the start";
  switch (activity_of(code, instruction)) {
    case Activity::Field:
      return {subject + reason_at_field(code.feedback<PropertyCache>(instruction), first, words),
              "make these objects in one place, with all their fields, each of a steady type"};
    case Activity::Element:
      if (shape_of(first) != nullptr && second.is_integer())
        return {
            subject + fmt::format("met a missing element or another kind of array, at index {}", second.as_integer()),
            "stay within the array, and keep one type of element in it"};
      return {subject + fmt::format("indexed {} with {}", name_types(tag_bit(first.tag()), words),
                                    name_types(tag_bit(second.tag()), words)),
              kSteadyTypes};
    case Activity::Operator: return {subject + reason_at_operator(first, second, words), kSteadyTypes};
    case Activity::Call:
      return {subject + "met a new function, or arguments or results of a new kind",
              "call the same function here, with the same types"};
    case Activity::Loop: return {subject + "met bounds, an iterator or values of a new kind", kSteadyTypes};
    case Activity::Other: return {subject + "met a value that it was not compiled for", kSteadyTypes};
  }
}

}  // namespace weft::jit
