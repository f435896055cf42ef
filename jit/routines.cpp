#include "jit/routines.h"

#include <utility>

namespace weft::jit {
namespace {

// A routine is compiled once its interpreter has spent about as long on it as LLVM will.
constexpr int64_t kWorkForAnyRoutine = 100'000, kWorkForEachInstruction = 5'000;
constexpr int64_t kMinReports = 3;   // However long one run takes, there may be no other.
constexpr int64_t kWorkPerHeat = 4;  // Heat is in turns of a script's loop.
constexpr size_t kMaxInstructions = 1000;
constexpr size_t kNodesForEachInstruction = 10;

}  // namespace

size_t Routines::size_in_nodes(const Routine& routine) { return kNodesForEachInstruction * routine.size; }

std::shared_ptr<CompileJob> Routines::note_work(const std::shared_ptr<Routine>& routine, bool is_eager) {
  int64_t work = std::exchange(routine->work, 0);
  if (routine->size > kMaxInstructions) return nullptr;
  if (records_.size() > 2 * count_after_forgetting_) forget_the_dead();
  auto found = records_.find(routine.get());
  if (found != records_.end() && found->second.routine.expired()) records_.erase(found);  // It had the same address.
  Record& record = records_[routine.get()];
  record.routine = routine;
  record.work += work;
  if (std::shared_ptr<CompileJob> waiting = record.job.lock()) waiting->heat += work / kWorkPerHeat;
  int64_t needed = is_eager ? 0 : kWorkForAnyRoutine + kWorkForEachInstruction * static_cast<int64_t>(routine->size);
  if (++record.reports < kMinReports || record.work < needed || std::exchange(record.is_requested, true))
    return nullptr;

  auto job = std::make_shared<CompileJob>();
  job->compile = [routine](Backend& backend) { return backend.compile(*routine); };
  record.job = job;
  return job;
}

void Routines::install(Routine& routine, LinkedCode code) {
  routine.code = code.start();
  Record& record = records_[&routine];
  record.charge.add(heap_, code.footprint(), gc::Account::Code);
  record.code = std::move(code);
}

void Routines::forget_the_dead() {
  std::erase_if(records_, [](const auto& each) { return each.second.routine.expired(); });
  count_after_forgetting_ = records_.size();
}

}  // namespace weft::jit
