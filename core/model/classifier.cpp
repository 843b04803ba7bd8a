#include "core/model/classifier.h"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

namespace settle {
namespace {

constexpr std::size_t max_entries = std::size_t{1} << 22;
constexpr std::size_t max_classes = std::size_t{1} << 16;

// Appends what is left of the diagram for each value of the levels [level, last).
void spell_out(const Diagrams& diagrams, const Indexing& indexing, Diagram diagram, int level,
               int last, std::vector<std::uint32_t>& out) {
  if (level == last) return out.push_back(diagram);
  for (std::uint64_t digit = 0; digit < indexing.at_level(level).size; ++digit) {
    spell_out(diagrams, indexing, diagrams.child(diagram, level, digit), level + 1, last, out);
  }
}

}  // namespace

std::optional<Chunks> Chunks::of(const Indexing& indexing, std::uint64_t wanted_size) {
  if (indexing.configurations() > max_index) return std::nullopt;
  Chunks result;
  for (int level = indexing.cells(); level-- > 0;) {
    const std::uint64_t size = indexing.at_level(level).size;
    if (size > max_size) return std::nullopt;
    if (size == 1) continue;
    if (result.chunks_.empty() || result.chunks_.back().size * size > wanted_size) {
      result.chunks_.push_back({.last = level + 1});
    }
    Chunk& chunk = result.chunks_.back();
    chunk.first = level;
    chunk.size *= size;
    chunk.inverse = std::numeric_limits<std::uint64_t>::max() / chunk.size + 1;
  }
  return result;
}

std::optional<Classifier> Classifier::build(Diagrams& diagrams, const Indexing& indexing,
                                            const Chunks& chunks, std::span<const Term> terms,
                                            const std::function<void(const Digits&)>& found) {
  const std::optional<Diagram> root = diagrams.classes(terms, max_classes);
  if (!root) return std::nullopt;
  std::unordered_map<Diagram, std::uint32_t> classes;
  const std::vector<bool> levels =
      diagrams.for_each_leaf(*root, [&](Diagram leaf, const Digits& digits) {
        classes.emplace(leaf, classes.size());
        found(digits);
      });

  // Each chunk gets a row for each diagram in the last chunk's rows, which then point to the rows.
  Classifier result;
  std::vector<std::uint32_t>& table = result.table_;
  std::size_t& last_rows = result.last_rows_;
  for (auto i = static_cast<std::uint32_t>(chunks.all().size()); i-- > 0;) {
    const Chunks::Chunk& chunk = chunks.all()[i];
    const auto end = levels.begin() + chunk.last;
    if (std::find(levels.begin() + chunk.first, end, true) == end) continue;
    result.reads_.push_back(i);
    const std::size_t rows = table.size();
    if (rows == 0) spell_out(diagrams, indexing, *root, chunk.first, chunk.last, table);
    std::unordered_map<Diagram, std::uint32_t> row_of;
    for (std::size_t entry = std::exchange(last_rows, rows); entry < rows; ++entry) {
      const auto [row, added] = row_of.try_emplace(table[entry], table.size());
      if (added) spell_out(diagrams, indexing, row->first, chunk.first, chunk.last, table);
      if (table.size() > max_entries) return std::nullopt;
      table[entry] = row->second;
    }
  }
  for (std::size_t entry = last_rows; entry < table.size(); ++entry) {
    table[entry] = classes.at(table[entry]);
  }
  return result;
}

Classifiers::Classifiers(const std::vector<std::pair<const Classifier*, std::uint32_t>>& parts) {
  constexpr std::uint32_t always_zero = std::tuple_size_v<Chunks::Split> - 1;
  for (const auto& part : parts) {
    if (part.first != nullptr) depth_ = std::max(depth_, part.first->reads_.size());
  }
  const Classifier constant;
  for (const auto& [given, first_class] : parts) {
    const Classifier& part = given != nullptr ? *given : constant;
    const auto here = [&] { return static_cast<std::uint32_t>(table_.size()); };
    plan_.push_back(here());
    for (std::size_t padding = part.reads_.size(); padding < depth_; ++padding) {
      plan_.push_back(always_zero);
      table_.push_back(here() + 1);
    }
    if (part.reads_.empty()) table_.back() = first_class;
    plan_.insert(plan_.end(), part.reads_.begin(), part.reads_.end());
    const std::uint32_t base = here();
    for (std::size_t i = 0; i < part.table_.size(); ++i) {
      table_.push_back(part.table_[i] + (i < part.last_rows_ ? base : first_class));
    }
  }
}

}  // namespace settle
