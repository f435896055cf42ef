// The counts of one text, summed over each time that it was compiled. The counters themselves lie in each Code, where
// only its own runtime changes them. They are added up here when the Code dies, and at the end.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "profiler/coverage/counts.h"
#include "vm/bytecode/source_map.h"

namespace weft::profiler::coverage {

class CoveredText final : public CountedText {
 public:
  // `source` claims to be the file at `path`. The mutex is for all texts, and the last two functions expect it held.
  CoveredText(std::mutex& mutex, const Source& source, std::string path);

  std::unique_ptr<CodeAttachment> watch(Code& code, std::vector<SiteCounter> sites) override;
  bool take_first_turn() override { return !has_had_turn_.exchange(true); }
  std::string_view text() const { return source_->text; }

  void forget_counts();
  Counts counts_by_origin() const;

 private:
  class Watch;
  struct Position {
    auto operator<=>(const Position&) const = default;
    int line, column;
  };

  void find_file_in_text();
  std::optional<SourcePlace> origin_of(const CountedSite& site) const;

  std::mutex& mutex_;
  std::shared_ptr<const Source> source_, file_;  // As it was compiled, and as it is on the disk.
  // Where the file lies in the text, if a loader has wrapped it in a function.
  std::optional<std::pair<Position, Position>> wrapped_;
  bool is_mapped_;
  std::atomic<bool> has_had_turn_ = false;
  std::set<Watch*> living_;
  Tallies of_the_dead_;
};

}  // namespace weft::profiler::coverage
