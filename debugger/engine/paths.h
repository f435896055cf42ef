// What a path such as `M.update` or `shop.cart:add` leads to. It follows plain fields, and no script runs.
#pragma once

#include "debugger/engine/surroundings.h"

namespace weft::debugger {

// A frame's own variable, or one around it. Nothing if none has the name, so that it is a global's.
std::optional<Whereabouts> find_variable(Thread& running, FrameHandle frame, std::string_view name,
                                         Surroundings::Effort effort);
// Or nil. With no frame, it starts among the globals of `otherwise`, or else of the default language.
Value follow_path(Thread& running, FrameHandle frame, std::string_view path, Surroundings::Effort effort,
                  const Language* otherwise = nullptr);

}  // namespace weft::debugger
