// weft's own exit statuses, beside EXIT_SUCCESS and EXIT_FAILURE.
#pragma once

namespace weft::cli {

inline constexpr int kWrongUsage = 2;
inline constexpr int kDifferenceFound = 3;
inline constexpr int kWrongUsageOfNode = 9;
inline constexpr int kSignalled = 128;  // Plus the signal's number, as a shell reports it.

}  // namespace weft::cli
