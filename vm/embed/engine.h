// What a process has once, however many runtimes it makes: the compilers, with LLVM, the arena of code and their
// thread, and the tools. It is never destroyed. By itself it starts no thread until code gets hot, and handles no
// signal.
#pragma once

#include <atomic>
#include <string>

#include "debugger/server.h"
#include "jit/compilers.h"
#include "profiler/profiler.h"
#include "vm/stack/options.h"

namespace weft::embed {

class Engine {
  Options options_;

 public:
  // Each of these is called by the system thread that makes or destroys the runtime.
  class Observer {
   public:
    virtual void before_runtime() = 0;
    virtual void on_new(weft::Runtime& runtime) = 0;
    virtual void on_end(weft::Runtime& runtime) = 0;

   protected:
    ~Observer() = default;
  };

  static Engine& get();  // From any thread.
  static inline Observer* observer = nullptr;

  // Before the first runtime is made; these then hold for every one. Gives an error's text, or nothing.
  std::string configure(const Options& options);
  const Options& options() const { return options_; }

  // Takes over C++'s handler for a failed `new`, so that the script gets an error for that too. `give_up` is called
  // when not even that can be done, and must not return. Without one the process aborts, as for any failed `new`.
  static void handle_lack_of_memory(void (*give_up)());

  jit::Compilers compilers{options_};
  profiler::Profiler profiler;
  debugger::Server debugger{profiler};

 private:
  friend class Runtime;

  Engine() = default;

  std::atomic<uint32_t> runtimes_made_ = 0;
};

}  // namespace weft::embed
