// https://url.spec.whatwg.org/#host-parsing. A host is kept in its serialized form.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft::js::node::url {

// Each gives nothing for what is invalid.
std::optional<std::string> parse_host(std::string_view text, bool is_special);
std::optional<std::string> domain_to_ascii(std::string_view domain);  // By IDNA, and no more.

std::string domain_to_unicode(std::string_view domain);

}  // namespace weft::js::node::url
