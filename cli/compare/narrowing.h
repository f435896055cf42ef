// Finds the functions whose compilation makes a difference, by running the program with fewer and fewer compiled.
#pragma once

#include <functional>

#include "cli/compare/reference.h"

namespace weft::cli {

// Empty if the difference does not come again, or comes with nothing compiled. `on_trial` is told how many are left.
std::vector<std::string> narrow(Runner& runner, const Reference& reference, Tier tier,
                                const std::function<void(size_t suspects)>& on_trial);

}  // namespace weft::cli
