// The tree of a parsed pattern. The flags i, m and s, which a group can change, are already applied to its nodes.
#pragma once

#include <climits>
#include <string_view>
#include <vector>

#include "vm/js/regexp/character_set.h"
#include "vm/js/regexp/regexp.h"

namespace weft::js::regexp {

constexpr int32_t kUnbounded = INT32_MAX;

enum class Assertion : uint8_t { InputStart, InputEnd, LineStart, LineEnd, WordBoundary, NotWordBoundary };

struct Node {
  enum class Kind : uint8_t { Sequence, Alternation, Set, Assertion, Group, Lookaround, Repeat, BackReference };

  Kind kind = Kind::Sequence;
  Assertion assertion = {};
  bool ignore_case = false;  // BackReference, and the word boundaries.
  bool behind = false;       // Lookaround.
  bool negated = false;      // Lookaround.
  bool greedy = false;       // Repeat.
  int32_t min = 0, max = 0;  // Repeat.
  uint32_t group = 0;        // Group; a numbered BackReference; the first group inside a Repeat.
  uint32_t group_end = 0;    // One past the last group inside a Repeat.
  std::u16string name;       // A named BackReference.
  CharacterSet set;
  std::vector<Node> children;
};

struct Tree {
  Node root;
  uint32_t group_count = 1;
  std::vector<GroupName> names;
  const char* error = nullptr;
};

Tree parse(std::u16string_view pattern, Flags flags);

}  // namespace weft::js::regexp
