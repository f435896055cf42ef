// The names in one source text, each stored once, so that the compiler compares them by address.
#pragma once

#include <array>

#include "vm/js/compiler/tokens.h"
#include "vm/support/one_of.h"
#include "vm/support/syntax_arena.h"

namespace weft::js::compiler {

struct Atom {
  bool is_reserved_in_strict_code() const {
    return is_one_of(word, Word::Implements, Word::Interface, Word::Let, Word::Package, Word::Private, Word::Protected,
                     Word::Public, Word::Static, Word::Yield);
  }
  bool is_eval_or_arguments() const { return word == Word::Eval || word == Word::Arguments; }
  bool is_hidden() const {
    return is_one_of(word, Word::This, Word::NewTarget, Word::Constructor, Word::HomeObject, Word::Fields,
                     Word::InInitializer, Word::Temporary);
  }
  bool is_private() const { return text.starts_with('#'); }

  std::string_view text;
  uint32_t hash = 0;
  uint32_t stamp = 0;  // Scratch space, for removing duplicates from a list.
  TokenKind token = TokenKind::Identifier;
  Word word = Word::None;
};

class Atoms {
 public:
  Atoms();

  Atom* intern(std::string_view text);
  Atom* operator[](Word word) const { return words_[static_cast<size_t>(word)]; }
  size_t size_in_bytes() const { return arena_.size_in_bytes() + buckets_.size() * sizeof(Atom*); }
  uint32_t new_stamp() { return ++stamp_; }

 private:
  Atom*& bucket_for(std::string_view text, uint32_t hash);

  SyntaxArena arena_;
  std::vector<Atom*> buckets_;
  size_t count_ = 0;
  uint32_t stamp_ = 0;
  std::array<Atom*, static_cast<size_t>(Word::Count)> words_{};
};

}  // namespace weft::js::compiler
