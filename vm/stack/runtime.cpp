#include "vm/stack/runtime.h"

#include <sched.h>

#include "vm/bytecode/code.h"
#include "vm/object/userdata.h"
#include "vm/stack/call.h"
#include "vm/stack/debug_probe.h"
#include "vm/stack/instrumentation.h"
#include "vm/stack/profile_probe.h"
#include "vm/stack/stale_words.h"

namespace weft {

Runtime::Runtime(const Options& options)
    : Space({.stress = options.stress_gc, .verify = options.verify, .max_bytes = options.max_heap}), options(options) {
  Code::register_kind(heap);
  Thread::register_kind(heap);
  main_thread = root_thread = current_thread = Thread::create(*this, Value::nil());
  main_thread->status = Thread::Status::Running;
  (void)main_thread->acquire_fiber();
}

Runtime::~Runtime() {
  for (Thread* thread = threads_with_fiber; thread != nullptr; thread = thread->next_with_fiber) {
    thread->will_change();
    thread->drop_frames();
  }
  // Compiled code goes next, while the Code that it belongs to is still there.
  jit.reset();
  languages_.reset();
  main_thread = root_thread = current_thread = nullptr;
  destroy_cells();
}

bool Runtime::demote_main_thread() {
  WEFT_ASSERT(current_thread == main_thread && !main_thread->has_frames());
  root_thread = Thread::create(*this, Value::nil());
  if (!root_thread->acquire_fiber()) {
    root_thread = main_thread;
    return false;
  }
  main_thread->will_change();
  main_thread->status = Thread::Status::Finished;
  root_thread->status = Thread::Status::Running;
  std::atomic_ref(current_thread).store(root_thread);
  return true;
}

void Runtime::visit_roots(gc::RootVisitor& visitor) {
  Space::visit_roots(visitor);
  for (LanguageState* state = first_language(); state != nullptr; state = state->next.get()) {
    state->main_realm.visit_as_main(visitor);
    state->visit_roots(visitor);
  }
  if (debug_probe != nullptr) debug_probe->visit_roots(visitor);
  visitor.root(main_thread);
  for (Thread* thread = current_thread; thread != nullptr; thread = thread->resumer) {
    visitor.root(thread);
    thread->visit_stack(visitor);
  }
}

void Runtime::add_language(std::unique_ptr<LanguageState> state) {
  LanguageState& added = *state;
  const Language::Traits& traits = added.language.traits;
  WEFT_ASSERT(!has(added.language));
  has_several_languages_ = languages_ != nullptr;
  scripts_handle_errors_ = has_several_languages_ || traits.has_handlers;
  if (!has_several_languages_ || (traits.takes_unowned_values && !default_language_->traits.takes_unowned_values))
    default_language_ = &added.language;

  std::unique_ptr<LanguageState>* end = &languages_;
  while (*end) end = &(*end)->next;
  *end = std::move(state);
  main_thread->first_language = first_language();

  owners_by_tag_.fill(default_language_);
  if (!has_several_languages_) return;
  TagSet owned = 0;
  for (const LanguageState* each = first_language(); each != nullptr; each = each->next.get()) {
    const Language& language = each->language;
    WEFT_ASSERT(((language.traits.own_tags | language.traits.shared_tags) & owned) == 0);
    owned |= language.traits.own_tags;
    for (size_t tag = 0; tag < kTagLimit; tag++) {
      if (language.traits.own_tags & tag_bit(static_cast<Tag>(tag))) owners_by_tag_[tag] = &language;
      if (language.traits.shared_tags & tag_bit(static_cast<Tag>(tag))) owners_by_tag_[tag] = nullptr;
    }
  }
  if (languages_->next.get() == &added) languages_->prepare_for_other_languages(*current_thread);
  added.prepare_for_other_languages(*current_thread);
}

bool Runtime::has(const Language& language) const {
  const LanguageState* state = first_language();
  while (state != nullptr && &state->language != &language) state = state->next.get();
  return state != nullptr;
}

const Language& Runtime::find_owner(Value value) const {
  if (value.is_function() && value.as_function()->executable->is_script())
    return *static_cast<const Code*>(value.as_function()->executable)->description.language;
  for (const LanguageState* state = first_language(); state != nullptr; state = state->next.get()) {
    const Language& language = state->language;
    if ((language.traits.shared_tags & tag_bit(value.tag())) != 0 && language.owns(value)) return language;
  }
  return default_language();
}

void Runtime::request_collection() {
  collection_requested_ = true;
  if (current_thread != nullptr) current_thread->poll_word.store(0, std::memory_order_relaxed);
}

// The current thread may change meanwhile, but a collection waits before it frees the one that was read here.
void Runtime::trip_poll_from_anywhere() {
  trippers_++;
  std::atomic_ref(current_thread).load()->poll_word.store(0, std::memory_order_relaxed);
  trippers_--;
}

void Runtime::interrupt(Interrupt action) {
  interrupt_ = action;
  trip_poll_from_anywhere();
}

void Runtime::call_tools() {
  are_tools_called_ = true;
  trip_poll_from_anywhere();
}

bool Runtime::has_work_for_tools() const {
  return are_tools_called_.load(std::memory_order_relaxed) || (debug_probe != nullptr && debug_probe->wants_every_poll);
}

Result<void> Runtime::poll_tools(Thread& thread) {
  if (!has_work_for_tools()) return {};
  are_tools_called_ = false;
  arm_poll(thread);
  if (on_tools_call) on_tools_call(thread);
  return debug_probe != nullptr ? report_poll(thread) : Result<void>();
}

bool Runtime::has_work_for_script(const Thread& thread) const {
  return interrupt_.load(std::memory_order_relaxed) != nullptr || has_work_for_tools() || wants_events(thread) ||
         (work_until_probe < 0 && wants_estimates(thread)) || has_overflowed_ || (finalizers_due_ && !is_finalizing_);
}

void Runtime::arm_poll(Thread& thread) {
  // In this order, a signal between the two cannot be lost.
  thread.poll_word.store(thread.stack_limit + thread.fiber.detour, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  bool is_sample_due = profile_probe != nullptr && profile_probe->is_sample_due.load(std::memory_order_relaxed);
  if (collection_requested_ || is_sample_due || has_work_for_script(thread))
    thread.poll_word.store(0, std::memory_order_relaxed);
}

bool Runtime::collect_now(gc::Collection collection) {
  WEFT_ASSERT(may_collect());
  ProfiledSpan span(profile_probe, Span::Collection);
  while (trippers_.fetch_add(0) != 0) sched_yield();  // A mere load might come before the store of `current_thread`.
  collection_requested_ = false;
  epoch++;
  uint64_t generation = shapes.generation();
  if (jit) jit->begin_collection();
  Realm::prepare_for_collection(*this);
  trim_stacks(stacks, collection == gc::Collection::Full);
  bool cleared_weak_references = heap.collect(collection);
  if (shared_cache && shapes.generation() != generation) shared_cache->invalidate();
  if (jit) jit->end_collection(cleared_weak_references);
  finalizers_due_ = heap.has_finalization_queue();
  if (cleared_weak_references) has_overflowed_ = heap.take_overflow();
  wipe_stack_below_caller();
  return cleared_weak_references;
}

bool Runtime::poll_quietly(Thread& thread) {
  if (profile_probe != nullptr && profile_probe->is_sample_due.load(std::memory_order_relaxed))
    profile_probe->on_sample(thread, nullptr);
  constexpr int64_t kWorkWithoutProbe = 100'000;
  if (work_until_probe < 0 && !wants_estimates(thread)) work_until_probe = thread.in_probe ? 0 : kWorkWithoutProbe;
  bool heap_changed = collection_requested_ && collect_now(gc::Collection::Scheduled);
  arm_poll(thread);
  return heap_changed || has_work_for_script(thread);
}

Result<void> Runtime::poll(Thread& thread) {
  WEFT_ASSERT(thread.may_run_script());
  if (!poll_quietly(thread)) return {};
  run_finalizers(thread);
  Interrupt action = interrupt_.exchange(nullptr);
  bool is_out_of_memory = take_overflow();
  arm_poll(thread);
  if (action != nullptr) TRY(action(thread));
  return is_out_of_memory ? thread.language().exceed(thread, Limit::Memory) : poll_tools(thread);
}

bool Runtime::collect(Thread& thread, gc::Collection collection) {
  if (is_finalizing_) return false;
  collect_now(collection);
  run_finalizers(thread);
  arm_poll(thread);
  return true;
}

void Runtime::run_finalizers(Thread& thread) {
  if (is_finalizing_ || !finalizers_due_) return;
  NoYieldScope no_yield(thread);
  bool was_in_probe = std::exchange(thread.in_probe, true);
  is_finalizing_ = true;
  // A finalizer that marks its object again must not keep this loop going, so collections wait until it ends.
  bool was_automatic = heap.is_automatic();
  heap.set_automatic(false);
  arm_poll(thread);
  while (gc::Cell* cell = heap.next_to_finalize()) {
    bool is_userdata = is_kind(*cell, CellKind::Userdata);
    Value object = is_userdata ? static_cast<Userdata*>(cell) : static_cast<Object*>(cell)->value();
    language_of(object).finalize(thread, object);
  }
  heap.set_automatic(was_automatic);
  is_finalizing_ = finalizers_due_ = false;
  thread.in_probe = was_in_probe;
}

void Runtime::finalize_all(Thread& thread) {
  {
    NoYieldScope no_yield(thread);
    Catcher catcher(thread);
    if (&thread != main_thread) thread.resources = std::exchange(main_thread->resources, {});
    catcher.resource_count = 0;
    Value no_error;
    catcher.close_resources(no_error);
  }
  // One of these finalizers may end the program again. What they have marked is never finalized.
  if (!std::exchange(is_ending_, true)) heap.queue_all_for_finalization();
  finalizers_due_ = true;
  is_finalizing_ = false;
  run_finalizers(thread);
}

// A profile counts no time for a runtime that is idle, or that waits for another one on the same system thread.
void set_running_thread(Thread* thread) {
  Runtime* left = running_thread != nullptr ? running_thread->runtime : nullptr;
  Runtime* entered = thread != nullptr ? thread->runtime : nullptr;
  running_thread = thread;
  if (left == entered) return;
  if (left != nullptr && left->profile_probe != nullptr &&
      (entered != nullptr || left->current_thread->top.kind == FrameKind::FiberBase))
    left->profile_probe->on_hold(true);
  if (entered != nullptr && entered->profile_probe != nullptr) entered->profile_probe->on_hold(false);
}

}  // namespace weft
