// The user's side of a prompt: text out, and Ctrl-C.
#pragma once

#include <string_view>

namespace weft::debugger {

void catch_interrupts();     // From now on Ctrl-C only makes a descriptor readable,
int interrupt_descriptor();  // which is this.
bool take_interrupt();
void release_interrupts();

// The program's text may hold anything, so control characters are shown as escapes.
void say(std::string_view text);

}  // namespace weft::debugger
