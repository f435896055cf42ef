#include "profiler/coverage/covered_text.h"

#include <algorithm>
#include <span>

#include "vm/bytecode/source_text.h"
#include "vm/stack/inspection/places.h"
#include "vm/support/files.h"

namespace weft::profiler::coverage {
namespace {

// A generator may have made several statements or choices of one, which all have its place.
uint32_t number_for(const Tallies& tallies, const CountedSite& site) {
  auto after = tallies.upper_bound({site.line, site.column, site.kind, UINT32_MAX});
  if (after == tallies.begin()) return 0;
  const CountedSite& last = std::prev(after)->first;
  if (last.line != site.line || last.column != site.column || last.kind != site.kind) return 0;
  return last.number + (site.way == 0 ? 1 : 0);
}

}  // namespace

class CoveredText::Watch final : public CodeAttachment {
 public:
  Watch(CoveredText& text, Code& code, std::vector<SiteCounter> sites)
      : text_(text),
        name_(code.description.name),
        sites_(std::move(sites)),
        counters_(code.feedback_group<Counter>(code.feedback_layout.counters)) {
    std::lock_guard lock(text_.mutex_);
    text_.living_.insert(this);
  }
  ~Watch() override {
    std::lock_guard lock(text_.mutex_);
    add_to(text_.of_the_dead_);
    text_.living_.erase(this);
  }

  void add_to(Tallies& tallies) const {
    for (const auto& [site, counter] : sites_) {
      Tally& tally = tallies[site];
      tally.count += counters_[counter].count;
      if (site.kind == CountedSite::kFunction) tally.name = name_;
    }
  }
  void forget_counts() { std::ranges::fill(counters_, Counter{}); }

 private:
  CoveredText& text_;
  std::string name_;
  std::vector<SiteCounter> sites_;
  std::span<Counter> counters_;
};

// The map and the file are read at once, since either may be gone by the end. The Source is copied because it counts
// towards a heap, which may be gone too.
CoveredText::CoveredText(std::mutex& mutex, const Source& source, std::string path)
    : mutex_(mutex), is_mapped_(inspection::useful_map_of(source) != nullptr) {
  source_ = std::make_shared<Source>(source);
  std::string text(without_byte_order_mark(read_file(path).value_or("")));
  file_ = std::make_shared<Source>(Source{'@' + path, std::move(path), std::move(text)});
  if (!is_mapped_) find_file_in_text();
}

std::unique_ptr<CodeAttachment> CoveredText::watch(Code& code, std::vector<SiteCounter> sites) {
  return std::make_unique<Watch>(*this, code, std::move(sites));
}

void CoveredText::find_file_in_text() {
  size_t size = file_->text.size();
  size_t begin = size > 0 && size < text().size() ? text().find(file_->text) : std::string_view::npos;
  auto position_of = [&](size_t offset) {
    std::string_view before = text().substr(0, offset);
    return Position{static_cast<int>(std::ranges::count(before, '\n')) + 1,
                    static_cast<int>(offset - before.rfind('\n'))};
  };
  if (begin != std::string_view::npos) wrapped_ = {position_of(begin), position_of(begin + size)};
}

std::optional<SourcePlace> CoveredText::origin_of(const CountedSite& site) const {
  if (is_mapped_) {
    std::optional<SourcePlace> origin = inspection::origin_of({source_, site.line, site.column});
    if (origin && origin->source == source_) origin->source = file_;
    return origin;
  }
  if (!wrapped_) return SourcePlace{file_, std::max(site.line + source_->line_offset, 1), site.column};
  auto [begin, end] = *wrapped_;
  bool is_on_first_line = site.line == begin.line;
  Position position{site.line, site.column == 0 && is_on_first_line ? begin.column : site.column};
  if (position < begin || position >= end) return std::nullopt;
  return SourcePlace{file_, site.line - begin.line + 1,
                     is_on_first_line && site.column != 0 ? site.column - begin.column + 1 : site.column};
}

void CoveredText::forget_counts() {
  for (Watch* watch : living_) watch->forget_counts();
  for (auto& [site, tally] : of_the_dead_) tally.count = 0;
}

Counts CoveredText::counts_by_origin() const {
  Tallies generated = of_the_dead_;
  for (const Watch* watch : living_) watch->add_to(generated);

  Counts counts;
  std::map<const Source*, FileCounts*> files;
  for (auto& [site, tally] : generated) {
    std::optional<SourcePlace> origin = origin_of(site);
    if (!origin) continue;
    const Source& source = *origin->source;
    FileCounts*& file = files[&source];
    if (file == nullptr) {
      file = &counts[path_of(source).empty() ? source.name : real_path(path_of(source))];
      file->text = source.text;
    }
    CountedSite placed{.line = origin->line, .column = origin->column, .kind = site.kind, .way = site.way};
    placed.number = number_for(file->tallies, placed);
    file->tallies.emplace(placed, std::move(tally));
  }
  return counts;
}

}  // namespace weft::profiler::coverage
