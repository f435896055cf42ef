#include "vm/node/binding.h"
#include "vm/node/fs/open_files.h"
#include "vm/node/threads/bell_handle.h"
#include "vm/node/threads/binding.h"
#include "vm/node/threads/worker.h"
#include "vm/support/grants.h"

namespace weft::js::node {
namespace {

using Words = std::vector<std::string>;

std::atomic<uint32_t> last_id = 0;

// Its callback is given the output that has come, as an Array of descriptors and ArrayBuffers in turn. The last call
// also has the exit status and the code of a failure.
struct WorkerHandle final : BellHandle {
  std::string_view name() const override { return "Worker"; }
  void cancel() override {
    worker->stop_and_wait();
    close();
  }
  void on_ring() override {
    post([this](Thread& thread) { return is_closing() ? Result<void>() : report(thread); });
  }

  Result<void> report(Thread& thread) {
    std::optional<Worker::Outcome> outcome = worker->outcome();  // First, or the last of the output could be missed.
    if (outcome) close();
    Array* output = Array::create(thread);
    for (const auto& [descriptor, bytes] : worker->streams.take_output()) {
      output->append(thread, Value::integer(descriptor));
      output->append(thread, TRY(create_array_buffer(thread, bytes)));
    }
    if (!outcome) return notify(thread, {output});
    return notify(thread, {output, Value::integer(outcome->status), from_utf8(thread, outcome->failure)});
  }

  const std::shared_ptr<Worker> worker = std::make_shared<Worker>();
};

Result<Value> field(Thread& thread, Value plan, std::string_view name) {
  return get(thread, plan, PropertyKey::from_utf8(thread, name));
}

// Leaves `target` unchanged if the field is undefined.
template <class Type>
Result<bool> read_field(Thread& thread, Value plan, std::string_view name, Type& target) {
  Value value = TRY(field(thread, plan, name));
  if (value.is_undefined()) return false;
  if (!from_script(thread, value, target = {})) return throw_is_not(thread, value, "of the type that is needed here");
  return true;
}

Result<HostOptions> options_for_worker(Thread& thread, Value plan) {
  HostOptions options = Host::of(thread).options;
  TRY(read_field(thread, plan, "argv", options.arguments));
  if (TRY(read_field(thread, plan, "execArgv", options.option_words))) options.node_options.clear();
  Words words;
  TRY(read_field(thread, plan, "optionWords", words));
  if (std::string complaint = options.read_options(words, options); !complaint.empty())
    return throw_with_code(thread, "ERR_WORKER_INVALID_EXEC_ARGV",
                           "Initiated Worker with invalid execArgv flags: " + complaint);
  std::erase_if(options.node_options, [](const NodeOption& option) { return option.name == "--title"; });
  return options;
}

// Gives the id of the worker's handle, and the worker's own id.
Result<Value> start_worker(Thread& thread, Value plan, EventLoop::Id control, Value callback) {
  HostOptions options = TRY(options_for_worker(thread, plan));
  Words variables;
  bool has_own_variables = TRY(read_field(thread, plan, "variables", variables));
  WorkerHandle& handle = *TRY(BellHandle::open<WorkerHandle>(thread));
  Worker& worker = *handle.worker;
  uint8_t entry = 0;
  TRY(read_field(thread, plan, "entry", entry));
  TRY(read_field(thread, plan, "text", worker.entry_text));
  TRY(read_field(thread, plan, "maxHeap", worker.max_heap));
  TRY(read_field(thread, plan, "closesFiles", worker.closes_its_files));
  std::vector<uint8_t> piped;
  TRY(read_field(thread, plan, "piped", piped));
  for (uint8_t descriptor : piped) worker.is_piped.at(descriptor) = true;
  worker.entry = static_cast<Worker::Entry>(entry);
  worker.id = ++last_id;
  worker.control = release_port(thread, control);
  worker.variables = has_own_variables ? make_variables(variables)
                     : options.worker  ? options.worker->variables
                                       : nullptr;
  handle.callback = callback;
  if (worker.start(std::move(options), handle.bell)) return array_of(thread, handle.id(), worker.id);
  handle.close();
  return throw_with_code(thread, "ERR_WORKER_INIT_FAILED",
                         "Worker initialization failure: the system has no thread for it");
}

void stop_worker(Thread& thread, EventLoop::Id id) {
  if (Resource* handle = Host::of(thread).loop.find(id)) static_cast<WorkerHandle*>(handle)->worker->stop(EXIT_FAILURE);
}

void pipe_output(Thread& thread, EventLoop::Id id, size_t descriptor) {
  if (Resource* handle = Host::of(thread).loop.find(id))
    static_cast<WorkerHandle*>(handle)->worker->is_piped.at(descriptor) = true;
}

// Says whether the worker must be told.
bool add_input(Thread& thread, EventLoop::Id id, Bytes bytes) {
  Resource* handle = Host::of(thread).loop.find(id);
  return handle && static_cast<WorkerHandle*>(handle)->worker->streams.add_input({bytes.begin(), bytes.end()});
}

Result<Value> take_input(Thread& thread) {
  std::optional<std::string> bytes = Host::of(thread).options.worker->streams.take_input();
  return bytes ? create_array_buffer(thread, *bytes) : Value::undefined();
}

void send_output(Thread& thread, int descriptor, Bytes bytes) {
  Host::of(thread).options.worker->send_output(descriptor, {reinterpret_cast<char*>(bytes.data()), bytes.size()});
}

// All the threads of a program use the time origin that the first of them proposed.
double share_time_origin(double proposed) {
  if (is_guest()) return proposed;
  static const double kOrigin = proposed;
  return kOrigin;
}

bool has_workers(Thread& thread) { return Host::of(thread).options.run_in_new_runtime != nullptr; }

Result<Value> to_times(Thread& thread, std::optional<LoopClock::Reading> reading) {
  if (!reading) return Value::undefined();
  return array_of(thread, reading->waited, reading->lived);
}

Result<Value> loop_times(Thread& thread) { return to_times(thread, LoopClock::of_this_thread().read()); }

Result<Value> loop_times_of_worker(Thread& thread, EventLoop::Id id) {
  Resource* handle = Host::of(thread).loop.find(id);
  return to_times(thread, handle ? static_cast<WorkerHandle*>(handle)->worker->read_clock() : std::nullopt);
}

uint32_t thread_id(Thread& thread) {
  const std::shared_ptr<Worker>& worker = Host::of(thread).options.worker;
  return worker ? worker->id : 0;
}

constexpr Native kFunctions[] = {{"disownFile", bound<open_files::forget>},
                                 {"isPiped", bound<is_piped>},
                                 {"addInput", bound<add_input>},
                                 {"takeInput", bound<take_input>},
                                 {"sendOutput", bound<send_output>},
                                 {"pipeOutput", bound<pipe_output>},
                                 {"shareTimeOrigin", bound<share_time_origin>},
                                 {"hasWorkers", bound<has_workers>},
                                 {"startWorker", bound<start_worker>},
                                 {"loopTimes", bound<loop_times>},
                                 {"loopTimesOfWorker", bound<loop_times_of_worker>},
                                 {"stopWorker", bound<stop_worker>},
                                 {"threadId", bound<thread_id>}};

}  // namespace

bool is_piped(Thread& thread, int descriptor) {
  const std::shared_ptr<Worker>& worker = Host::of(thread).options.worker;
  return worker && worker->is_piped.at(descriptor);
}

std::span<const Native> worker_functions() { return kFunctions; }

}  // namespace weft::js::node
