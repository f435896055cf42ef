// The parts that open_libraries puts together.
#pragma once

#include "vm/lua/library.h"

namespace weft::lua {

// Each adds its functions to a table.
void add_base(Thread& thread, Object& globals);
void add_loading(Thread& thread, Object& globals);
void add_collectgarbage(Thread& thread, Object& globals);
void add_string_patterns(Thread& thread, Object& string);
void add_string_format(Thread& thread, Object& string);
void add_string_packing(Thread& thread, Object& string);
void add_table_sort(Thread& thread, Object& table);
void add_math_random(Thread& thread, Object& math);
void add_os_time(Thread& thread, Object& os);

// Each returns its table.
Object* open_coroutine(Thread& thread);
Object* open_io(Thread& thread);
Object* open_math(Thread& thread);
Object* open_os(Thread& thread, ExitObserver* exit_observer);
Object* open_package(Thread& thread, Object& preload, bool ignore_environment);  // Also defines `require`.
Object* open_string(Thread& thread);
Object* open_table(Thread& thread);
Object* open_utf8(Thread& thread);

}  // namespace weft::lua
