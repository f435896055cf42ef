// The quick way to send a message. Most are only primitives, objects, arrays, collections, dates and small buffers,
// which can be copied without running any script. The bytes are for this process alone.
#pragma once

#include <string>

#include "vm/js/runtime/object.h"

namespace weft::js::node {

[[nodiscard]] bool write_plain_data(Thread& thread, Value value, std::string& bytes);  // False if it has anything else.
Result<Value> read_plain_data(Thread& thread, std::string_view bytes);

}  // namespace weft::js::node
