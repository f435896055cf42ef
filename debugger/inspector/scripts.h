// The texts that a client has been told of. The engine reports places in the files that a person wrote, so those are
// scripts of their own, and the client is given no source map.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "debugger/engine/sources.h"
#include "debugger/protocol/json.h"

namespace weft::debugger {

struct Script {
  Json location(int line, int column) const;  // The arguments count from 1, and the result from 0.
  Json start_of(int line) const;              // After its indentation.
  int line_count() const;

  std::string id, url, text, hash;
  SourceKey key;  // Empty if no breakpoint can be set in it.
  const Language* language;
  std::string name_for_steps;  // What a step's skip patterns are matched against. Empty for an original.
};

class Scripts {
 public:
  Scripts(Sources& sources, std::function<void(const Script&)> on_new)
      : sources_(sources), on_new_(std::move(on_new)) {}

  // A file that has been compiled, with its originals. Any other text becomes a script only when it must be shown.
  void note(const SourceRef& source, const Language& language);
  const Script& script_for(const SourceRef& source, const Language& language);

  const Script* find(std::string_view id) const;           // Each may be null.
  const Script* find_file(const std::string& path) const;  // The newest.
  const std::deque<Script>& all() const { return all_; }

 private:
  const Script& add(const SourceRef& source, const Language& language, bool is_original);
  bool has_name_of_original(const SourceRef& source);

  Sources& sources_;
  std::function<void(const Script&)> on_new_;
  std::deque<Script> all_;  // An id is a position, from 1.
  std::map<SourceKey, const Script*> newest_;
  std::map<std::weak_ptr<const Source>, const Script*, std::owner_less<>> known_;  // Null if it was only noted.
};

}  // namespace weft::debugger
