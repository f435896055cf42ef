// From the tree to a program.
#include <unicode/utf16.h>

#include <algorithm>
#include <map>
#include <utility>

#include "vm/js/regexp/program.h"

namespace weft::js::regexp {
namespace {

using Kind = Node::Kind;

bool may_be_empty(const Node& node) {
  switch (node.kind) {
    case Kind::Set: return false;
    case Kind::Sequence:
    case Kind::Group: return std::ranges::all_of(node.children, may_be_empty);
    case Kind::Alternation: return std::ranges::any_of(node.children, may_be_empty);
    case Kind::Repeat: return node.min == 0 || may_be_empty(node.children[0]);
    default: return true;
  }
}

bool is_anchored(const Node& node) {
  switch (node.kind) {
    case Kind::Assertion: return node.assertion == Assertion::InputStart;
    case Kind::Sequence:
    case Kind::Group: return !node.children.empty() && is_anchored(node.children[0]);
    case Kind::Alternation: return std::ranges::all_of(node.children, is_anchored);
    default: return false;
  }
}

// The characters that a node matches, if it always matches exactly one and has no other effect.
std::optional<CharacterSet> as_set(const Node& node) {
  if (node.kind == Kind::Set) return node.set;
  if (node.kind != Kind::Alternation) return std::nullopt;
  CharacterSet set;
  for (const Node& child : node.children) {
    if (child.kind != Kind::Set) return std::nullopt;
    set.add(child.set);
  }
  return set;
}

class Generator {
 public:
  explicit Generator(Program& program) : program_(program) {}

  void node(const Node& node) {
    if (std::optional<CharacterSet> set = as_set(node)) return character(*set);
    switch (node.kind) {
      case Kind::Sequence: return sequence(node);
      case Kind::Alternation: return alternation(node);
      case Kind::Group: return group(node);
      case Kind::Lookaround: return lookaround(node);
      case Kind::Repeat: return repeat(node);
      case Kind::BackReference: return back_reference(node);
      case Kind::Assertion: emit({.op = Op::Assert, .ignore_case = node.ignore_case, .operand = int(node.assertion)});
      case Kind::Set: return;
    }
  }

 private:
  int32_t here() const { return program_.code.size(); }
  int32_t emit(Instruction instruction) {
    program_.code.push_back(instruction);
    return here() - 1;
  }
  void aim_here(int32_t instruction) { program_.code[instruction].target = here(); }
  int32_t new_register() { return program_.register_count++; }

  int32_t set_index(const CharacterSet& set) {
    auto [entry, is_new] = set_indices_.try_emplace(set, program_.sets.size());
    if (is_new) program_.sets.push_back({Filter::of(set), set, !Filter::of(set.complement()).has(Filter::kWide)});
    return entry->second;
  }

  void character(const CharacterSet& set) {
    std::optional<char32_t> only = set.only_member();
    if (backward_ || !only || (program_.unicode && U_IS_SURROGATE(*only))) {
      emit({.op = backward_ ? Op::SetBackward : Op::Set, .operand = set_index(set)});
    } else if (U_IS_BMP(*only)) {
      emit({.op = Op::Unit, .operand = int32_t(*only)});
    } else {
      emit({.op = Op::Unit, .operand = U16_LEAD(*only)});
      emit({.op = Op::Unit, .operand = U16_TRAIL(*only)});
    }
  }

  void sequence(const Node& parent) {
    size_t count = parent.children.size();
    for (size_t index = 0; index < count; ++index) node(parent.children[backward_ ? count - 1 - index : index]);
  }

  void alternation(const Node& parent) {
    std::vector<int32_t> exits;
    for (const Node& child : std::span(parent.children).first(parent.children.size() - 1)) {
      int32_t fork = emit({.op = Op::Fork});
      node(child);
      exits.push_back(emit({.op = Op::Jump}));
      aim_here(fork);
    }
    node(parent.children.back());
    for (int32_t exit : exits) aim_here(exit);
  }

  void group(const Node& group) {
    int32_t start = 2 * group.group;
    emit({.op = Op::Mark, .operand = start + backward_});
    node(group.children[0]);
    emit({.op = Op::Mark, .operand = start + !backward_});
  }

  void lookaround(const Node& look) {
    int32_t notes = new_register();
    new_register();
    Op op = look.negated ? Op::BeginNegativeLook : Op::BeginLook;
    int32_t begin = emit({.op = op, .backward = look.behind, .operand = notes});
    bool outer = std::exchange(backward_, look.behind);
    node(look.children[0]);
    backward_ = outer;
    emit({.op = look.negated ? Op::EndNegativeLook : Op::EndLook, .operand = notes});
    aim_here(begin);
  }

  // Of groups that share a name at most one is set, and a reference to the others matches the empty string.
  void back_reference(const Node& reference) {
    std::span<const uint32_t> groups(&reference.group, 1);
    if (!reference.name.empty()) groups = std::ranges::find(program_.names, reference.name, &GroupName::name)->groups;
    for (int32_t group : groups) {
      emit({.op = Op::BackReference, .backward = backward_, .ignore_case = reference.ignore_case, .operand = group});
    }
  }

  void repeat(const Node& repeat) {
    if (repeat.max == 0) return;
    if (repeat.min == 1 && repeat.max == 1) return node(repeat.children[0]);
    std::optional<CharacterSet> set = backward_ ? std::nullopt : as_set(repeat.children[0]);
    if (!set) return loop(repeat);
    int32_t index = set_index(*set);
    if (repeat.greedy || repeat.min == repeat.max) return span(index, repeat.min, repeat.max);
    if (repeat.max != kUnbounded) return loop(repeat);
    if (repeat.min > 0) span(index, repeat.min, repeat.min);
    emit({.op = Op::LazySpan, .operand = index});
    emit({.op = Op::TakeMore, .operand = index});
  }

  void span(int32_t set, int32_t min, int32_t max) {
    emit({.op = Op::Span, .operand = set, .min = min, .max = max});
    emit({.op = Op::GiveBack});
  }

  // #sec-runtime-semantics-repeatmatcher-abstract-operation
  void loop(const Node& repeat) {
    bool checks_progress = may_be_empty(repeat.children[0]);
    bool is_optional = repeat.min == 0 && repeat.max == 1;
    bool is_counted = !is_optional && (repeat.max != kUnbounded || repeat.min > (checks_progress ? 0 : 1));
    int32_t counter = is_counted ? new_register() : 0;
    std::vector<int32_t> exits, entries;

    if (is_counted) emit({.op = Op::ResetCount, .operand = counter});
    if (!is_counted && repeat.min == 1) entries.push_back(emit({.op = Op::Jump}));
    int32_t top = here();
    if (is_counted) {
      exits.push_back(emit({.op = Op::CountedLoop, .operand = counter, .min = repeat.min, .max = repeat.max}));
      entries.push_back(emit({.op = Op::Jump}));
    }
    (repeat.greedy ? exits : entries).push_back(emit({.op = Op::Fork}));
    if (!repeat.greedy) exits.push_back(emit({.op = Op::Jump}));
    for (int32_t entry : entries) aim_here(entry);

    int32_t mark = checks_progress ? new_register() : 0;
    if (checks_progress) emit({.op = Op::Mark, .operand = mark});
    if (!is_optional && repeat.group < repeat.group_end) {
      emit({.op = Op::Clear, .min = int32_t(2 * repeat.group), .max = int32_t(2 * repeat.group_end)});
    }
    node(repeat.children[0]);
    if (checks_progress) emit({.op = Op::CheckProgress, .operand = mark, .min = repeat.min, .max = counter});
    if (is_counted) emit({.op = Op::Increment, .operand = counter});
    if (!is_optional) emit({.op = Op::Jump, .target = top});
    for (int32_t exit : exits) aim_here(exit);
  }

  Program& program_;
  bool backward_ = false;
  std::map<CharacterSet, int32_t> set_indices_;
};

}  // namespace

Program generate(Tree tree, Flags flags) {
  Program program{.names = std::move(tree.names),
                  .group_count = tree.group_count,
                  .register_count = 2 * tree.group_count,
                  .unicode = flags.by_code_point(),
                  .anchored = is_anchored(tree.root)};
  Generator(program).node(tree.root);
  program.code.push_back({.op = Op::Match});
  add_filters(program);
  return program;
}

}  // namespace weft::js::regexp
