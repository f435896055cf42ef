#include "debugger/protocol/framing.h"

#include <strings.h>

#include <algorithm>
#include <charconv>

namespace weft::debugger {
namespace {

constexpr std::string_view kLength = "Content-Length:", kType = "Content-Type:", kLineEnd = "\r\n";

// Whether the text and the name agree, in any case, for the length of the shorter.
bool begins_like(std::string_view text, std::string_view name) {
  return strncasecmp(text.data(), name.data(), std::min(text.size(), name.size())) == 0;
}

}  // namespace

std::string frame(std::string_view body) {
  return "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + std::string(body);
}

bool Deframer::fail(std::string_view why) {
  fault_ = why;
  return false;
}

// Any other header is refused at its first bytes. A browser's POST would otherwise read as a message.
bool Deframer::read_headers() {
  std::optional<size_t> length;
  std::string_view rest = std::string_view(buffer_).substr(0, kMaxHeaderBytes);
  while (!rest.starts_with(kLineEnd)) {
    if (!begins_like(rest, kLength) && !begins_like(rest, kType) && rest != "\r")
      return fail("a line is no header of the protocol");
    size_t end = rest.find(kLineEnd);
    if (end == rest.npos) return buffer_.size() >= kMaxHeaderBytes && fail("the headers are too long");
    if (begins_like(rest, kLength)) {
      const char* digits = rest.data() + std::min(rest.find_first_not_of(' ', kLength.size()), end);
      auto [after, error] = std::from_chars(digits, rest.data() + end, length.emplace());
      if (error != std::errc() || after != rest.data() + end) return fail("Content-Length is no number");
    }
    rest.remove_prefix(end + kLineEnd.size());
  }
  if (!length) return fail("Content-Length is missing");
  if (*length > max_body_bytes_) return fail("a message is larger than 16 MB");
  buffer_.erase(0, rest.data() + kLineEnd.size() - buffer_.data());
  body_bytes_ = length;
  return true;
}

std::optional<std::string> Deframer::next() {
  if (!fault_.empty() || (!body_bytes_ && !read_headers())) return std::nullopt;
  size_t size = body_bytes_.value_or(0);
  if (buffer_.size() < size) return std::nullopt;
  std::string body = buffer_.substr(0, size);
  buffer_.erase(0, size);
  body_bytes_.reset();
  return body;
}

}  // namespace weft::debugger
