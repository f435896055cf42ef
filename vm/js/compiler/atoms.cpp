#include "vm/js/compiler/atoms.h"

#include <utility>

#include "vm/object/string.h"

namespace weft::js::compiler {

Atoms::Atoms() : buckets_(256) {
#define WEFT_KEYWORD(name, text) intern(text)->token = TokenKind::name;
#define WEFT_WORD(name, text) (words_[static_cast<size_t>(Word::name)] = intern(text))->word = Word::name;
  WEFT_JS_KEYWORDS(WEFT_KEYWORD)
  WEFT_JS_WORDS(WEFT_WORD)
#undef WEFT_KEYWORD
#undef WEFT_WORD
}

Atom*& Atoms::bucket_for(std::string_view text, uint32_t hash) {
  for (size_t position = hash;; position++) {
    Atom*& bucket = buckets_[position & (buckets_.size() - 1)];
    if (bucket == nullptr || (bucket->hash == hash && bucket->text == text)) return bucket;
  }
}

Atom* Atoms::intern(std::string_view text) {
  uint32_t hash = String::hash_of(text);
  if (Atom* known = bucket_for(text, hash)) return known;
  if (++count_ * 2 > buckets_.size()) {
    for (Atom* atom : std::exchange(buckets_, std::vector<Atom*>(buckets_.size() * 4))) {
      if (atom) bucket_for(atom->text, atom->hash) = atom;
    }
  }
  return bucket_for(text, hash) = arena_.make<Atom>(arena_.copy(text), hash);
}

}  // namespace weft::js::compiler
