#include "gc/heap.h"

#include <algorithm>
#include <chrono>
#include <unordered_map>

#include "gc/allocation_sampler.h"
#include "gc/collector.h"
#include "gc/log.h"
#include "gc/poison.h"
#include "gc/quota.h"
#include "gc/sponsor.h"
#include "gc/system_memory.h"
#include "gc/verifier.h"

namespace weft::gc {

namespace {
constexpr size_t kMinKeptBytes = 4 << 20;
// A program may change every cell and allocate nothing. This bounds the log, and the pause for reading it.
constexpr size_t kMaxLoggedCells = 1 << 18;

// Finding the process's limit would slow the start of a short script, so it waits until the heap is this large.
constexpr size_t kBytesInAnyContainer = 4 << 20;

// Estimates of memory outside the heap. A tracked cell (one with a destructor) owns some, most often an entry in the
// table of strings or of shapes. Most roots are entries in some list of the host's, such as a queue of jobs. These
// bytes count towards the limit. They do not bring a collection nearer, since the cells that come with them already do.
constexpr size_t kBytesForTrackedCell = 80, kBytesForRoot = 32;

// A smaller request may come from code that cannot report failure, so the spare memory is given up to meet it.
constexpr size_t kBytesFromSpare = 1 << 20;

}  // namespace

struct Heap::Parts final : RootVisitor {
  Parts(Heap& heap, Host& host, HeapOptions options)
      : host(host),
        options(options),
        allocator(arena, heap.runs_, options),
        collector(heap, arena, allocator, *outside, options.stress),
        quota(options.max_bytes),
        knows_limit(options.max_bytes != SIZE_MAX) {}

  // Compiled code may hold a pointer to a static cell.
  void root(Cell* cell) override {
    if (cell == nullptr || !arena.contains(cell)) return;
    WEFT_ASSERT(allocator.find_cell(cell) == cell);
    counter.add_root(*cell);
  }
  void conservative(const void* begin, const void* end) override;

  size_t old_bytes() const { return collector.old_bytes(); }
  size_t taken_bytes() const { return allocator.taken_bytes() + outside->total() + estimated_bytes(); }
  size_t estimated_bytes() const {
    return counter.tracked_count() * kBytesForTrackedCell + counter.roots().size() * kBytesForRoot;
  }
  Quota& quota_for(size_t request);
  Quota& own_quota_for(size_t request);
  Quota& current_quota() { return shortage ? *shortage : quota; }
  void ask_sponsor(size_t used, size_t request);

  bool allows(size_t added_bytes, Heap& heap);
  void end_epoch(Collection collection);
  void record(std::optional<Collector::Run> run, bool was_at_once, double pause);

  Host& host;
  const HeapOptions options;
  Arena arena;
  Allocator allocator;
  const std::shared_ptr<Balances> outside = std::make_shared<Balances>();
  Collector collector;
  Counter& counter = collector.counter;
  Finalization& finalization = collector.finalization;
  Schedule& schedule = collector.schedule;
  Quota quota;
  bool knows_limit;
  Sponsor* sponsor = nullptr;
  size_t covered_bytes = 0;
  std::optional<Quota> shortage;  // Applies in place of `quota` while the sponsor covers too little.
  std::unordered_map<Cell*, size_t> retained;
  Statistics statistics{};
  bool is_automatic = true;
  bool is_collecting = false;
  bool has_taken_spare = false;  // The system has refused memory, so the next run is a full one.
};

__attribute__((no_sanitize("address"))) void Heap::Parts::conservative(const void* begin, const void* end) {
  const auto* word = static_cast<const void* const*>(__builtin_align_up(begin, sizeof(void*)));
  for (; word + 1 <= end; word++)
    if (Cell* cell = allocator.find_cell(*word); cell != nullptr && !is_poisoned(word)) counter.add_root(*cell);
}

Quota& Heap::Parts::own_quota_for(size_t request) {
  if (knows_limit || (request < kBytesInAnyContainer && taken_bytes() < kBytesInAnyContainer)) return quota;
  knows_limit = true;
  if (std::optional<size_t> bytes = memory_limit()) quota = Quota::for_process(*bytes);
  return quota;
}

void Heap::Parts::ask_sponsor(size_t used, size_t request) {
  size_t most = covered_bytes = sponsor->cover(used + request);
  if (most >= std::min(used + request, quota.limit())) return shortage.reset();
  if (most > used) covered_bytes = sponsor->cover(used);  // The request will not be met now.
  shortage ? shortage->move_limit(most) : void(shortage.emplace(most));
}

Quota& Heap::Parts::quota_for(size_t request) {
  own_quota_for(request);
  if (sponsor == nullptr || request > quota.limit()) return quota;
  if (size_t used = taken_bytes(); request > covered_bytes - std::min(covered_bytes, used) || used > covered_bytes)
    ask_sponsor(used, std::min(request, physical_memory()));
  return current_quota();
}

bool Heap::Parts::allows(size_t added_bytes, Heap& heap) {
  return quota_for(added_bytes).allows_growth(added_bytes, taken_bytes()) || heap.could_fit(added_bytes);
}

void Heap::Parts::end_epoch(Collection collection) {
  statistics.epochs++;
  collector.begin_pause();
  allocator.close_runs();
  statistics.peak_bytes = std::max<uint64_t>(statistics.peak_bytes, taken_bytes());
  counter.expire_roots();
  host.visit_roots(*this);
  for (auto [cell, times] : retained) counter.add_root(*cell);
  collector.end_epoch(collection);
}

void Heap::Parts::record(std::optional<Collector::Run> run, bool was_at_once, double pause) {
  statistics.total_ms += pause;
  statistics.max_pause_ms = std::max(statistics.max_pause_ms, pause);
  if (!was_at_once) statistics.max_routine_pause_ms = std::max(statistics.max_routine_pause_ms, pause);
  size_t kilobytes = old_bytes() >> 10;
  if (!run) {
    WEFT_LOG(Trace, "gc epoch: pause {:.2f} ms, heap {} KB", pause, kilobytes);
    return;
  }
  statistics.cycle_runs++;
  statistics.full_runs += run->is_full;
  statistics.cycle_collected += run->freed;
  WEFT_LOG(Debug, "gc {} run: candidates {}, visited {}, freed {}, pause {:.2f} ms, next threshold {}, heap {} KB",
           run->is_full ? "full" : "routine", run->candidates, run->visited, run->freed, pause, schedule.threshold(),
           kilobytes);
}

Heap::Heap(Host& host, HeapOptions options) : parts_(std::make_unique<Parts>(*this, host, options)) {}
Heap::~Heap() = default;

Host& Heap::host() const { return parts_->host; }

void Heap::register_kind(uint8_t id, const Kind& kind) {
  WEFT_CHECK(id != 0 && id < Counter::kKindLimit);
  parts_->counter.kinds[id] = kind;
}

void* Heap::allocate_slowly(size_t bytes, size_t zeroed_bytes, Growth growth) {
  if (bytes > kMaxInlineBytes && !parts_->allows(bytes, *this)) return nullptr;
  WEFT_ASSERT(!parts_->is_collecting);
  size_t segment_count = parts_->arena.segment_count();
  void* cell = parts_->allocator.allocate(bytes, zeroed_bytes, growth);
  if (!cell && bytes < kBytesFromSpare && spare_memory::release())
    cell = parts_->allocator.allocate(bytes, zeroed_bytes, growth);
  if (parts_->arena.segment_count() != segment_count && segment_count != 0 && spare_memory::is_spent())
    note_spare_taken();
  if (!cell && bytes <= kMaxInlineBytes) give_up_for_lack_of_memory();
  if (AllocationSampler* sampler = parts_->allocator.sampler; sampler != nullptr && cell && bytes > kMaxInlineBytes)
    sampler->consider(cell, Segment::block_of(cell).cell_bytes);
  request_collection_if_due();
  return cell;
}

bool Heap::try_grow(Cell& cell, size_t bytes) {
  size_t old_bytes = size_of(cell);
  if (old_bytes <= Allocator::kMaxMediumBytes || bytes <= old_bytes) return false;
  // Near the limit a cell must grow by copying. That is refused while there is still room to handle the error.
  if (parts_->taken_bytes() + (bytes - old_bytes) > parts_->quota_for(bytes).limit() / 4 * 3) return false;
  bool has_log = (cell.state & Cell::kHasSlotLog) != 0;
  if (has_log) parts_->counter.settle_slots(cell);
  if (!parts_->allocator.grow(cell, bytes)) return false;
  if (has_log) parts_->counter.clear_slot_log(cell);
  if (AllocationSampler* sampler = parts_->allocator.sampler) sampler->consider(&cell, bytes - old_bytes);
  request_collection_if_due();
  return true;
}

size_t Heap::usable_size(size_t bytes) { return Allocator::usable_size(bytes); }

void Heap::request_collection_if_due() {
  Parts& parts = *parts_;
  if ((parts.is_automatic && parts.schedule.wants_epoch(parts.allocator.handed_out_bytes())) ||
      parts.quota_for(0).wants_check(parts.taken_bytes()))
    parts.host.request_collection();
}

void Heap::log_cell(Cell& cell) {
  WEFT_ASSERT(parts_->arena.contains(&cell) && cell.is_counted() && !(cell.state & Cell::kHasSlotLog));
  parts_->counter.log_cell(cell);
  if (parts_->counter.logged_cell_count() == kMaxLoggedCells && parts_->is_automatic && !parts_->is_collecting)
    parts_->host.request_collection();
}

void Heap::log_store(Cell& holder, Slot& slot) {
  Cell& cell = holder.real();
  WEFT_ASSERT(cell.owns_slots());
  (cell.state & Cell::kHasSlotLog) ? parts_->counter.log_slot(cell, slot) : will_change(cell);
}

void Heap::will_store(Cell& holder, std::span<Slot> slots) {
  Cell& cell = holder.real();
  WEFT_ASSERT(cell.owns_slots());
  (cell.state & Cell::kHasSlotLog) ? parts_->counter.log_slots(cell, slots) : will_change(cell);
}

void Heap::settle_store(Cell& holder, Slot& emptied) {
  WEFT_ASSERT(!emptied.holds_cell());
  if (holder.state & Cell::kHasSlotLog) parts_->counter.unlog_slot(holder, emptied);
}

void Heap::will_replace(Cell& holder, Cell* old_target, Cell* new_target) {
  if (!(holder.state & Cell::kHasSlotLog)) return will_change(holder);
  holder.add_state(Cell::kHoldsCells);
  if (old_target != nullptr) parts_->counter.decrement(*old_target);
  if (new_target != nullptr) parts_->counter.increment(*new_target);
}

void Heap::hand_over_slots(Cell& from, Cell& to) {
  constexpr size_t kMinBytesWorthIt = 4096;  // A smaller cell may well die young, and handing over would make it old.
  WEFT_ASSERT(!(to.state & Cell::kOld) && kind_of(to).has_slot_log);
  if ((from.state & Cell::kHasSlotLog) && size_of(to) >= kMinBytesWorthIt) parts_->counter.hand_over_slots(from, to);
}

void Heap::note_weak_holder(Cell& cell) {
  WEFT_ASSERT(kind_of(cell).clear_weak != nullptr);
  parts_->counter.notice_death(cell, Cell::kWeakHolder);
  parts_->counter.weak_holders.insert(&cell);
}

void Heap::add_late_root(Cell& cell) {
  WEFT_ASSERT(parts_->is_collecting);
  parts_->counter.add_root(cell);
}

void Heap::free_after_sweep(void* memory) { parts_->collector.free_after_sweep(memory); }

void Heap::track(Cell& cell) {
  WEFT_ASSERT(parts_->arena.contains(&cell) && kind_of(cell).destroy != nullptr);
  parts_->counter.notice_death(cell, Cell::kTracked);
}

void Heap::observe(Cell& cell) {
  WEFT_ASSERT(parts_->arena.contains(&cell));
  parts_->counter.notice_death(cell, Cell::kObserved);
}

void Heap::charge_outside(size_t bytes) {
  parts_->schedule.charge_outside(bytes);
  request_collection_if_due();
}

size_t Heap::limit() const { return parts_->own_quota_for(SIZE_MAX).limit(); }

size_t Heap::room() const { return parts_->own_quota_for(SIZE_MAX).room(parts_->taken_bytes()); }

bool Heap::set_sponsor(Sponsor* sponsor) {
  parts_->sponsor = sponsor;
  parts_->shortage.reset();
  if (sponsor != nullptr) parts_->ask_sponsor(parts_->taken_bytes(), 0);
  return !parts_->shortage;
}

bool Heap::could_fit(size_t bytes) const {
  Quota& quota = parts_->quota_for(bytes);
  if (std::max<size_t>(bytes, 1) <= quota.room(parts_->taken_bytes())) return true;
  quota.note_refusal();
  return false;
}

bool Heap::reserve_outside(size_t bytes) {
  if (!could_fit(bytes)) return false;
  parts_->outside->data += bytes;
  parts_->schedule.note_held_outside(bytes);
  request_collection_if_due();
  return true;
}

void Heap::release_outside(size_t bytes) { parts_->outside->data -= bytes; }

void Charge::add(Heap& heap, size_t bytes, Account account) {
  const std::shared_ptr<Balances>& balances = heap.parts_->outside;
  if (!balance_) balance_ = {balances, account == Account::Code ? &balances->code : &balances->data};
  *balance_ += bytes;
  bytes_ += bytes;
  heap.parts_->schedule.note_held_outside(bytes);
  heap.request_collection_if_due();
}

bool Charge::grow_to(Heap& heap, size_t bytes) {
  if (bytes <= bytes_) return true;
  // A buffer that grows in steps must not pass the limit either, so its whole size is checked too.
  if (bytes > heap.parts_->quota_for(bytes).limit() || !heap.could_fit(bytes - bytes_)) return false;
  add(heap, bytes - bytes_);
  return true;
}

void Heap::note_spare_taken() {
  parts_->has_taken_spare = true;
  parts_->host.request_collection();
}

bool Heap::take_overflow() { return parts_->current_quota().take_overflow(); }

void Heap::retain(Cell& cell) {
  WEFT_ASSERT(parts_->arena.contains(&cell));
  parts_->retained[&cell]++;
}

void Heap::release(Cell& cell) {
  auto entry = parts_->retained.find(&cell);
  WEFT_CHECK(entry != parts_->retained.end());
  if (--entry->second == 0) parts_->retained.erase(entry);
}

void Heap::mark_for_finalization(Cell& cell) {
  if (!parts_->finalization.mark(cell)) return;
  parts_->schedule.note_finalizable();
  request_collection_if_due();
}

bool Heap::has_finalization_queue() const { return parts_->finalization.has_queue(); }
Cell* Heap::next_to_finalize() { return parts_->finalization.next(); }

void Heap::queue_all_for_finalization() {
  parts_->finalization.queue_if([](Cell&) { return true; });
}

bool Heap::collect(Collection collection) {
  auto start = std::chrono::steady_clock::now();
  Parts& parts = *parts_;
  WEFT_ASSERT(!parts.is_collecting);
  parts.is_collecting = true;
  if (parts.has_taken_spare) collection = Collection::Full;
  parts.end_epoch(collection);
  bool is_full =
      collection == Collection::Full || parts.current_quota().wants_check(parts.old_bytes() + parts.estimated_bytes());
  std::optional<Collector::Run> run = is_full ? parts.collector.run_fully() : parts.collector.run_as_scheduled();
  if (is_full) {
    size_t old_bytes = parts.old_bytes();
    size_t live = parts.estimated_bytes() + old_bytes - std::min(old_bytes, run->revived_bytes);
    if (parts.sponsor != nullptr) parts.ask_sponsor(live, 0);
    parts.current_quota().after_full_run(live);
  } else if (parts.sponsor != nullptr) {
    size_t soon_wanted = parts.old_bytes() + parts.estimated_bytes() + parts.schedule.nursery_bytes();
    if (parts.covered_bytes > 2 * soon_wanted) parts.ask_sponsor(soon_wanted, 0);
  }
  if (parts.allocator.sampler != nullptr) parts.allocator.sampler->bury_dead();
  parts.allocator.end_epoch();
  parts.counter.trim();
  // A running program is likely to grow back; one that asks for a collection wants its memory returned.
  size_t spare_bytes = 2 * parts.schedule.nursery_bytes() + parts.allocator.old_bytes();
  parts.arena.return_to_system(kMinKeptBytes + (collection == Collection::Full ? 0 : spare_bytes));
  bool is_short = is_full && spare_memory::is_spent() && !spare_memory::hold();
  if (std::exchange(parts.has_taken_spare, false) && is_short) parts.current_quota().note_overflow();
  parts.is_collecting = false;
  if (parts.options.verify) verify_counts(parts.arena, parts.counter, parts.finalization);

  parts.collector.end_pause();
  parts.record(run, is_full,
               std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  return parts.collector.take_cleared_weak_references();
}

void Heap::destroy_cells() {
  Parts& parts = *parts_;
  parts.collector.begin_pause();
  parts.finalization.forget_all();
  if (parts.options.verify) {
    // A cell that dies may release others.
    size_t retained;
    do {
      retained = parts.retained.size();
      collect(Collection::Full);
    } while (parts.retained.size() < retained);
    verify_empty(parts.arena, parts.counter);
  }
  parts.counter.destroy_all();
  parts.collector.forget_full_run();
  parts.allocator.end_epoch();
}

void Heap::set_automatic(bool automatic) { parts_->is_automatic = automatic; }
bool Heap::is_automatic() const { return parts_->is_automatic; }

size_t Heap::bytes_in_use() const {
  return parts_->allocator.old_bytes() + parts_->allocator.young_bytes() + parts_->outside->data;
}

void Heap::sample_allocations(AllocationSampler* sampler) {
  parts_->allocator.close_runs();
  parts_->allocator.sampler = sampler;
}

void Heap::note_held_outside(const Cell& owner, size_t bytes) {
  if (AllocationSampler* sampler = parts_->allocator.sampler) sampler->consider(&owner, bytes);
}

std::vector<Cell*> Heap::cells() const {
  std::vector<Cell*> all;
  parts_->arena.for_each_old_cell([&](Cell& cell) {
    if (!(cell.state & Cell::kReleased)) all.push_back(&cell);
  });
  std::ranges::sort(all);
  return all;
}

uint64_t Heap::number_of(const Cell& cell) {
  return (Segment::of(&cell).number * Segment::kBytes + Segment::offset_of(&cell)) / kMinBytes;
}

size_t Heap::size_of(const Cell& cell) const { return parts_->counter.size_of(cell); }
const Kind& Heap::kind_of(const Cell& cell) const { return parts_->counter.kind_of(cell); }

Statistics Heap::statistics() const {
  Statistics statistics = parts_->statistics;
  statistics.roots = parts_->counter.candidate_count();
  statistics.threshold = parts_->schedule.threshold();
  statistics.code_bytes = parts_->outside->code;
  statistics.peak_bytes =
      std::max<uint64_t>(statistics.peak_bytes, bytes_in_use() + statistics.code_bytes + parts_->estimated_bytes());
  return statistics;
}

}  // namespace weft::gc
