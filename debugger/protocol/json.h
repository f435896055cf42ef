// Reading a peer's JSON, which may have anything anywhere. What is missing, or of another type, is empty.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

namespace weft::debugger {

using Json = nlohmann::json;

Json parse_json(std::string_view text);  // If the text is not JSON, the result's is_discarded() is true.
std::string to_text(const Json& json);   // Bytes that are no UTF-8 are replaced.

const Json& field(const Json& object, const char* name);
const Json& list_in(const Json& object, const char* name);
std::string text_in(const Json& object, const char* name);
std::optional<int> number_in(const Json& object, const char* name);
bool flag_in(const Json& object, const char* name, bool fallback = false);

}  // namespace weft::debugger
