#include "vm/embed/api/handles.h"

#include <atomic>
#include <cmath>
#include <utility>

#include "vm/stack/protocol.h"

namespace weft::embed {
namespace {

std::atomic<int64_t> last_serial = 0;

}  // namespace

weft_value Handles::keep(Value value, weft_type type) {
  switch (type) {
    case WEFT_TYPE_NIL: return weft_nil();
    case WEFT_TYPE_NULL: return weft_null();
    case WEFT_TYPE_BOOLEAN: return weft_boolean(value.tag() == Tag::True);
    case WEFT_TYPE_INTEGER: return weft_integer(value.as_integer());
    case WEFT_TYPE_NUMBER: return weft_number(value.as_float());
    default: break;
  }
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<uint32_t>(entries_.size()));
    entries_.emplace_back();
  }
  weft_value handle{type, free_slots_.back(), {.integer = ++last_serial}};
  free_slots_.pop_back();
  entries_[handle.slot_] = {value, handle.as.integer, type};
  if (value.is_cell()) heap_.retain(*value.as_cell());
  return handle;
}

weft_value Handles::lend(Value value, weft_type type) {
  weft_value handle = keep(value, type);
  if (scope_begin_ && is_handle(handle)) lent_.push_back(handle);
  return handle;
}

bool Handles::is_live(weft_value handle) const {
  return handle.slot_ < entries_.size() && entries_[handle.slot_].serial == handle.as.integer &&
         entries_[handle.slot_].type == handle.type;
}

std::optional<Value> Handles::find(weft_value value) const {
  switch (value.type) {
    case WEFT_TYPE_NIL: return Value::nil();
    case WEFT_TYPE_NULL: return kSharedNull;
    case WEFT_TYPE_BOOLEAN: return Value::boolean(value.as.boolean);
    case WEFT_TYPE_INTEGER: return Value::integer(value.as.integer);
    // The heap has other uses for the bits of an unusual NaN.
    case WEFT_TYPE_NUMBER: return Value::floating(std::isnan(value.as.number) ? NAN : value.as.number);
    default: return is_live(value) ? std::optional(entries_[value.slot_].value) : std::nullopt;
  }
}

bool Handles::release(weft_value value) {
  if (!is_handle(value)) return true;
  if (!is_live(value)) return false;
  if (Value held = std::exchange(entries_[value.slot_], {}).value; held.is_cell()) heap_.release(*held.as_cell());
  free_slots_.push_back(value.slot_);
  while (scope_begin_ && lent_.size() > *scope_begin_ && !is_live(lent_.back())) lent_.pop_back();
  return true;
}

void Handles::release_all() {
  for (const Entry& entry : std::exchange(entries_, {}))
    if (entry.value.is_cell()) heap_.release(*entry.value.as_cell());
  free_slots_.clear();
}

Handles::Scope::Scope(Handles& handles)
    : handles_(handles), outer_(std::exchange(handles.scope_begin_, handles.lent_.size())) {}

Handles::Scope::~Scope() {
  for (std::vector<weft_value>& lent = handles_.lent_; lent.size() > *handles_.scope_begin_;) {
    weft_value last = lent.back();
    lent.pop_back();
    handles_.release(last);
  }
  handles_.scope_begin_ = outer_;
}

}  // namespace weft::embed
