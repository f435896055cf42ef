#pragma once

#include "profiler/coverage/summary.h"
#include "profiler/output.h"

namespace weft::profiler::coverage {

void write_table(const Summary& summary, Output& output);
void write_lcov(const Summary& summary, Output& output);
void write_page(const Summary& summary, Output& output);

}  // namespace weft::profiler::coverage
