#include "vm/node/fs/watchers.h"

#include "vm/node/fs/answers.h"
#include "vm/node/offload.h"

namespace weft::js::node {
namespace {

// For `fs.watch`: the system reports each change. The callback gets whether a name came or went, and that name.
struct EventWatcher final : Handle {
  std::string_view name() const override { return "FSEventWrap"; }
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&handle); }

  int start(const char* path) {
    uv_fs_event_init(loop().uv(), &handle);
    handle.data = this;
    return uv_fs_event_start(&handle, on_event, path, 0);
  }

  static void on_event(uv_fs_event_t* handle, const char* file, int events, int) {
    auto* self = static_cast<EventWatcher*>(handle->data);
    self->post([self, events, name = FileName{file}](Thread& thread) -> Result<void> {
      return self->notify(thread, {Value::boolean((events & UV_RENAME) != 0), TRY(to_script(thread, name))});
    });
  }

  uv_fs_event_t handle{};
};

// For `fs.watchFile`: polls a file's status. The callback gets the new status and the old, when they differ.
struct StatusWatcher final : Handle {
  std::string_view name() const override { return "StatWatcher"; }
  uv_handle_t* uv_handle() override { return reinterpret_cast<uv_handle_t*>(&handle); }

  int start(const char* path, unsigned milliseconds) {
    uv_fs_poll_init(loop().uv(), &handle);
    handle.data = this;
    return uv_fs_poll_start(&handle, on_change, path, milliseconds);
  }

  static void on_change(uv_fs_poll_t* handle, int, const uv_stat_t* previous, const uv_stat_t* current) {
    auto* self = static_cast<StatusWatcher*>(handle->data);
    FileStatus before{*previous, self->wants_bigints}, after{*current, self->wants_bigints};
    self->post([self, before, after](Thread& thread) {
      return self->notify(thread, {to_script(thread, after), to_script(thread, before)});
    });
  }

  uv_fs_poll_t handle{};
  bool wants_bigints = false;
};

Value id_or_failure(Handle& watcher, int status) {
  if (status == 0) return index_value(watcher.id());
  watcher.close();
  return Value::integer(status);
}

Value watch_events(Thread& thread, const Path& path, Value callback) {
  if (int failure = Host::of(thread).loop.prepare()) return Value::integer(failure);
  auto& watcher = Host::of(thread).loop.add<EventWatcher>();
  watcher.callback = callback;
  return id_or_failure(watcher, watcher.start(path));
}

Value watch_status(Thread& thread, const Path& path, unsigned milliseconds, bool wants_bigints, Value callback) {
  if (int failure = Host::of(thread).loop.prepare()) return Value::integer(failure);
  auto& watcher = Host::of(thread).loop.add<StatusWatcher>();
  watcher.callback = callback;
  watcher.wants_bigints = wants_bigints;
  return id_or_failure(watcher, watcher.start(path, milliseconds));
}

constexpr Native kFunctions[] = {{"watchEvents", bound<watch_events>}, {"watchStatus", bound<watch_status>}};

}  // namespace

std::span<const Native> watcher_functions() { return kFunctions; }

}  // namespace weft::js::node
