// What the system allows the whole process, whatever heaps it has. Any thread may call these.
#pragma once

#include <cstddef>
#include <optional>

namespace weft::gc {

size_t physical_memory();
std::optional<size_t> address_space_limit();  // `ulimit -v`.
std::optional<size_t> data_limit();           // `ulimit -d`.

// The least of what the container and those two limits leave for data.
std::optional<size_t> memory_limit();

// Some memory that is mapped and never touched. Much code cannot report that it found no memory, so when the system
// refuses, this is given up, the code goes on, and the script gets its error at the next poll.
namespace spare_memory {

bool hold();      // False if the system has not so much to give.
bool release();   // False if none was held.
bool is_spent();  // It has been released, and not held since.

}  // namespace spare_memory
}  // namespace weft::gc
