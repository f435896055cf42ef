// https://url.spec.whatwg.org/#percent-encoded-bytes
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace weft::js::node::url {

class ByteSet {
 public:
  // The controls, and all that is not ASCII.
  static constexpr ByteSet controls() {
    ByteSet set;
    for (size_t byte = 0; byte < set.members_.size(); byte++) set.members_[byte] = byte < ' ' || byte > '~';
    return set;
  }
  constexpr ByteSet with(std::string_view bytes) const {
    ByteSet set = *this;
    for (char byte : bytes) set.members_[static_cast<uint8_t>(byte)] = true;
    return set;
  }
  constexpr bool has(char byte) const { return members_[static_cast<uint8_t>(byte)]; }
  // The place of the first member in the text, or its size.
  constexpr size_t find_in(std::string_view text) const {
    size_t index = 0;
    while (index < text.size() && !has(text[index])) index++;
    return index;
  }

 private:
  std::array<bool, 256> members_{};
};

// What is encoded in each part.
inline constexpr ByteSet kControlSet = ByteSet::controls();
inline constexpr ByteSet kFragmentSet = kControlSet.with(" \"<>`");
inline constexpr ByteSet kQuerySet = kControlSet.with(" \"#<>");
inline constexpr ByteSet kSpecialQuerySet = kQuerySet.with("'");
inline constexpr ByteSet kPathSet = kQuerySet.with("?`{}");
inline constexpr ByteSet kUserInfoSet = kPathSet.with("/:;=@[\\]^|");

void append_encoded(std::string& output, std::string_view text, const ByteSet& set);
std::string percent_encode(std::string_view text, const ByteSet& set);

}  // namespace weft::js::node::url
