#include "vm/node/resources.h"

namespace weft::js::node {

Result<void> Resource::notify(Thread& thread, std::initializer_list<Value> arguments) const {
  return call_back(thread, callback, arguments);
}

Result<void> Resource::call_back(Thread& thread, Value function, std::initializer_list<Value> arguments) const {
  TRY(call(thread, function, Value::undefined(), arguments));
  return {};
}

void Resource::visit_roots(gc::RootVisitor& visitor) const {
  visit_root(visitor, callback);
  for (Value value : kept_) visit_root(visitor, value);
}

void Request::finish() {
  is_finished_ = true;
  loop().orphan_count_ -= is_orphan_;
  loop().events_.push_back({id(), [this](Thread& thread) {
                              Result<void> outcome = complete(thread);
                              loop().resources_.erase(id());
                              return outcome;
                            }});
}

void Work::start() {
  work_.data = this;
  auto on_pool = [](uv_work_t* work) { static_cast<Work*>(work->data)->run(); };
  auto on_done = [](uv_work_t* work, int status) {
    auto* self = static_cast<Work*>(work->data);
    self->was_cancelled = status == UV_ECANCELED;
    self->finish();
  };
  uv_queue_work(loop().uv(), &work_, on_pool, on_done);
}

void Handle::post(Task task) {
  loop().events_.push_back(
      {id(), [this, task = std::move(task)](Thread& thread) { return is_closing() ? Result<void>() : task(thread); }});
}

void Handle::close(Task closed) {
  if (is_closing()) return;
  loop().uv();
  closed_ = std::move(closed);
  uv_handle()->data = this;
  uv_close(uv_handle(), [](uv_handle_t* handle) {
    auto* self = static_cast<Handle*>(handle->data);
    self->loop().closings_.push_back({self->id(), [self](Thread& thread) {
                                        Result<void> outcome = self->closed_ ? self->closed_(thread) : Result<void>();
                                        self->loop().resources_.erase(self->id());
                                        return outcome;
                                      }});
  });
}

int Handle::descriptor() {
  int number = -1;
  int failure = uv_fileno(uv_handle(), &number);
  return failure != 0 ? failure : number;
}

bool Handle::keeps_alive() { return uv_has_ref(uv_handle()) != 0 && !is_closing(); }

void Handle::set_keeps_alive(bool keeps_alive) { keeps_alive ? uv_ref(uv_handle()) : uv_unref(uv_handle()); }

}  // namespace weft::js::node
