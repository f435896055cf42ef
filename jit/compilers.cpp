#include "jit/compilers.h"

#include "jit/jit.h"
#include "jit/shared.h"

namespace weft::jit {

Compilers::Compilers(const Options& options) : shared_(std::make_unique<Shared>(options)) {}
Compilers::~Compilers() = default;

std::string Compilers::open_files() { return shared_->filter.open(shared_->options); }

std::unique_ptr<Jit> Compilers::make_jit(Runtime& runtime) { return std::make_unique<TieredJit>(runtime, *shared_); }

JitStatistics Compilers::statistics() {
  std::lock_guard lock(shared_->mutex);
  return shared_->totals;
}

std::string Compilers::explain(const Jit& jit) {
  auto [findings, remainder] = static_cast<const TieredJit&>(jit).explanation();
  std::string report = findings.empty() ? remainder : "What was slow, costliest first:\n" + findings + remainder;
  std::lock_guard lock(shared_->mutex);
  for (const auto& [first_line, other] : shared_->explanations) report += "What was slow in another runtime:\n" + other;
  if (!report.empty()) return report;
  if (shared_->totals.optimized_functions == 0) return "Nothing ran for long enough to be optimized.\n";
  return "Nothing deoptimized, stayed generic or was left uncompiled.\n";
}

std::vector<std::string> Compilers::file_errors() {
  std::vector<std::string> errors{shared_->filter.error(), shared_->perf_map.error()};
  std::erase(errors, "");
  return errors;
}

}  // namespace weft::jit
