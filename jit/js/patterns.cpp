#include "jit/js/patterns.h"

#include <utility>

#include "vm/js/regexp/program.h"

namespace weft::jit {
namespace {

using js::regexp::Program;

// A pattern is compiled once the matcher has spent about as long on it as LLVM will.
constexpr int64_t kWorkForAnyPattern = 100'000, kWorkForEachInstruction = 5'000;
constexpr int64_t kMinReports = 3;   // However long one match takes, there may be no other.
constexpr int64_t kWorkPerHeat = 4;  // Heat is in turns of a script's loop.
constexpr int64_t kMaxInstructions = 1000;
constexpr size_t kNodesForEachInstruction = 10;

}  // namespace

size_t Patterns::size_in_nodes(const Program& program) { return kNodesForEachInstruction * program.code.size(); }

std::shared_ptr<CompileJob> Patterns::note_work(const std::shared_ptr<Program>& program, bool is_wide, bool is_eager) {
  int64_t work = std::exchange(program->native[is_wide].work, 0);
  int64_t size = std::ssize(program->code);
  if (size > kMaxInstructions) return nullptr;
  if (records_.size() > 2 * count_after_forgetting_) forget_the_dead();
  Record& record = records_[program][is_wide];
  record.work += work;
  if (std::shared_ptr<CompileJob> waiting = record.job.lock()) waiting->heat += work / kWorkPerHeat;
  int64_t needed = is_eager ? 0 : kWorkForAnyPattern + kWorkForEachInstruction * size;
  if (++record.reports < kMinReports || record.work < needed || std::exchange(record.is_requested, true))
    return nullptr;

  auto job = std::make_shared<CompileJob>();
  job->compile = [program, is_wide](Backend& backend) { return backend.compile(*program, is_wide); };
  record.job = job;
  return job;
}

void Patterns::install(const std::weak_ptr<Program>& program, bool is_wide, LinkedCode code) {
  std::shared_ptr<Program> alive = program.lock();
  if (!alive) return;
  alive->native[is_wide].code = reinterpret_cast<js::regexp::NativeCode>(code.start());
  Record& record = records_[program][is_wide];
  record.charge.add(heap_, code.footprint(), gc::Account::Code);
  record.code = std::move(code);
}

void Patterns::forget_the_dead() {
  std::erase_if(records_, [](const auto& each) { return each.first.expired(); });
  count_after_forgetting_ = records_.size();
}

}  // namespace weft::jit
