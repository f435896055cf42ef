// Which natives the scripts of lib/ are given when weft is a guest. A native that is not granted is never made, so no
// script can reach it. A function that throws is defined in its place.
#pragma once

#include <span>

#include "vm/js/runtime/errors.h"
#include "vm/support/grants.h"

namespace weft::js::node {

// Each needs one of these grants, unless granted_natives.cpp makes an exception for it.
void define_granted_natives(Thread& thread, Object& holder, std::span<const Native> natives, Grants needed);

Result<void> require_grant(Thread& thread, std::string_view action, Grants needed);  // Throws ERR_ACCESS_DENIED.

}  // namespace weft::js::node
