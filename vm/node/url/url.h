// https://url.spec.whatwg.org/#concept-url. Text is UTF-8, and a parsed URL is all ASCII.
//
// The standard parses one character at a time. This cuts the text at its delimiters instead, to the same effect.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft::js::node::url {

// Where the parts of a serialized URL lie. A part that is absent is empty, and starts where it would be.
struct Offsets {
  uint32_t scheme_end;    // After the colon.
  uint32_t username_end;  // It starts after the two slashes. A colon and the password may follow.
  uint32_t host_start;    // After any "@".
  uint32_t host_end;      // A colon and the port may follow.
  uint32_t path_start;
  uint32_t query_start;     // At the "?".
  uint32_t fragment_start;  // At the "#".
};

struct Url {
  static std::optional<Url> parse(std::string_view text, const Url* base = nullptr);

  std::string serialize(Offsets& offsets) const;
  // As the setter of a property of `URL`, such as "hostname". It ignores a value that is invalid.
  void set(std::string_view property, std::string_view value);

  void set_scheme(std::string_view name);  // Also sets `is_special` and `default_port`.
  bool is_file() const { return is_special && default_port == 0; }
  bool is_slash(char byte) const { return byte == '/' || (byte == '\\' && is_special); }

  // The steps of parsing that the setters share. One that may fail says whether it succeeded.
  bool parse_port(std::string_view digits);
  bool parse_file_host(std::string_view text);
  void parse_query(std::string_view text);
  void parse_path(std::string_view text);       // It is empty, or begins with a slash.
  void append_segments(std::string_view text);  // What follows a slash.

  std::string scheme;
  bool is_special = false;
  uint16_t default_port = 0;
  std::string username, password;
  std::optional<std::string> host;
  std::optional<uint16_t> port;
  std::string path;  // With a slash before each segment, unless it is opaque.
  bool has_opaque_path = false;
  std::optional<std::string> query, fragment;
};

std::string without_tabs_and_newlines(std::string_view text);
// The length of the text's leading scheme, without the colon; 0 if there is none.
size_t scheme_length(std::string_view text);
size_t find_port(std::string_view authority);  // The colon that ends the host, or npos.

}  // namespace weft::js::node::url
