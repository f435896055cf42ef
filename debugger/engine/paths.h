// What a path such as `M.update` or `shop.cart:add` leads to. It follows plain fields, and no script runs.
#pragma once

#include "debugger/engine/surroundings.h"

namespace weft::debugger {

// Finds a variable of the frame or of a function around it. Nothing if there is none, in which case the name is a
// global's.
std::optional<Whereabouts> find_variable(Thread& running, FrameHandle frame, std::string_view name,
                                         Surroundings::Effort effort);
// The value at the path, or nil. With no frame, the path starts among the globals of `otherwise`, or else of the
// default language.
Value follow_path(Thread& running, FrameHandle frame, std::string_view path, Surroundings::Effort effort,
                  const Language* otherwise = nullptr);

}  // namespace weft::debugger
