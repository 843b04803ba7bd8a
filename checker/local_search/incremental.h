// Terms that are evaluated again and again on inputs that hardly change. A condition on the whole
// network has thousands of subterms, and a move changes a few dozen: only those are computed anew.
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "core/model/model.h"

namespace settle::hunting {

class IncrementalTerms {
 public:
  IncrementalTerms() = default;
  // It takes the digits of a configuration or, if `inputs` are given, one value for each of them.
  IncrementalTerms(const Model& model, const std::vector<Term>& roots,
                   std::span<const Term> inputs = {});

  const CellSet& reads() const { return reads_; }
  std::size_t size() const { return nodes_.size(); }

 private:
  friend class IncrementalEvaluator;

  struct Node {
    Op op = Op::constant;
    std::uint32_t a = 0, b = 0, c = 0;
    std::int64_t constant = 0;
    const Table* table = nullptr;
    std::vector<std::uint32_t> users;
  };

  std::vector<Node> nodes_;                                    // operands first
  std::vector<std::pair<std::uint32_t, std::size_t>> inputs_;  // a node, and its place in the input
  std::vector<int> nodes_by_cell_;  // or -1; empty if the inputs are given
  std::vector<std::uint32_t> roots_;
  CellSet reads_;
};

// Remembers the values of the few sets of terms that it ran last. It is for one thread.
class IncrementalEvaluator {
 public:
  // The values of the roots, which last until the next run. Adds its operations to `work`.
  std::span<const std::int64_t> run(const IncrementalTerms& terms,
                                    std::span<const std::int64_t> inputs, std::uint64_t& work);
  // The same for terms that take the digits of a configuration. It looks only at the cells that
  // were noted since they last ran, so `note_change` must be called for each change of `digits`.
  std::span<const std::int64_t> run_on_noted(const IncrementalTerms& terms, const Digits& digits,
                                             std::uint64_t& work);
  void note_change(int cell);

 private:
  struct Cache {
    const IncrementalTerms* terms = nullptr;
    std::vector<std::int64_t> values;
    std::vector<std::uint64_t> stale;  // one bit for each node
    std::optional<std::size_t> changes_seen;
  };

  Cache& cache_of(const IncrementalTerms& terms);
  static void set(Cache& cache, std::size_t node, std::int64_t value);
  std::span<const std::int64_t> propagate(Cache& cache, std::uint64_t& work);

  std::vector<int> changes_;
  std::list<Cache> caches_;  // the latest first
  std::vector<std::int64_t> results_;
};

}  // namespace settle::hunting
