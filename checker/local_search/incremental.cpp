#include "checker/local_search/incremental.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "checker/local_search/tuning.h"
#include "core/base/supervision.h"

namespace settle::hunting {

IncrementalTerms::IncrementalTerms(const Model& model, const std::vector<Term>& roots,
                                   std::span<const Term> inputs)
    : reads_(model.cells_read(roots)) {
  const Terms& terms = model.terms();
  const std::vector<Term> order = terms.subterms(roots);
  const auto place = [&](Term term) {
    return static_cast<std::uint32_t>(std::lower_bound(order.begin(), order.end(), term) -
                                      order.begin());
  };
  for (const Term term : order) {
    const TermNode& node = terms[term];
    const std::uint32_t here = place(term);
    Supervision::tick(2);
    nodes_.push_back({node.op, place(node.a), place(node.b), place(node.c), node.number,
                      node.op == Op::lookup ? &terms.table_of(term) : nullptr});
    for (const Term operand : {node.a, node.b, node.c}) {
      if (!terms.is_constant(operand)) nodes_[place(operand)].users.push_back(here);
    }
    if (node.op != Op::input) continue;
    const auto given = std::find(inputs.begin(), inputs.end(), term) - inputs.begin();
    inputs_.emplace_back(here, inputs.empty() ? terms.input_of(term).index : given);
  }
  for (const Term root : roots) roots_.push_back(place(root));
  if (!inputs.empty()) return;
  nodes_by_cell_.assign(model.instance().cells().size(), -1);
  for (const auto& [node, cell] : inputs_) nodes_by_cell_[cell] = static_cast<int>(node);
}

IncrementalEvaluator::Cache& IncrementalEvaluator::cache_of(const IncrementalTerms& terms) {
  const auto known = std::find_if(caches_.begin(), caches_.end(),
                                  [&](const Cache& cache) { return cache.terms == &terms; });
  if (known != caches_.end()) {
    caches_.splice(caches_.begin(), caches_, known);
    return *known;
  }
  if (caches_.size() == tuning::cached_term_sets) caches_.pop_back();
  const std::size_t size = terms.nodes_.size();
  Cache& cache =
      caches_.emplace_front(Cache{&terms, std::vector<std::int64_t>(size),
                                  std::vector<std::uint64_t>(size / 64, ~std::uint64_t{0})});
  cache.stale.push_back((std::uint64_t{1} << size % 64) - 1);
  return cache;
}

void IncrementalEvaluator::set(Cache& cache, std::size_t node, std::int64_t value) {
  if (std::exchange(cache.values[node], value) == value) return;
  for (const std::uint32_t user : cache.terms->nodes_[node].users)
    cache.stale[user / 64] |= std::uint64_t{1} << user % 64;
}

std::span<const std::int64_t> IncrementalEvaluator::run(const IncrementalTerms& terms,
                                                        std::span<const std::int64_t> inputs,
                                                        std::uint64_t& work) {
  Cache& cache = cache_of(terms);
  cache.changes_seen.reset();
  for (const auto& [node, position] : terms.inputs_) set(cache, node, inputs[position]);
  work += 8 + (terms.inputs_.size() + cache.stale.size()) / 2;
  return propagate(cache, work);
}

void IncrementalEvaluator::note_change(int cell) {
  if (changes_.size() == tuning::most_noted_changes) {
    changes_.clear();
    for (Cache& cache : caches_) cache.changes_seen.reset();
  }
  changes_.push_back(cell);
}

std::span<const std::int64_t> IncrementalEvaluator::run_on_noted(const IncrementalTerms& terms,
                                                                 const Digits& digits,
                                                                 std::uint64_t& work) {
  const std::size_t inputs = terms.inputs_.size();
  assert(terms.nodes_by_cell_.size() == digits.size());
  if (inputs <= tuning::few_inputs) return run(terms, digits, work);
  Cache& cache = cache_of(terms);
  if (!cache.changes_seen || changes_.size() - *cache.changes_seen > inputs) {
    const auto values = run(terms, digits, work);
    cache.changes_seen = changes_.size();
    return values;
  }
  work += 8 + (changes_.size() - *cache.changes_seen) + cache.stale.size() / 2;
  for (std::size_t& next = *cache.changes_seen; next < changes_.size(); ++next) {
    const int node = terms.nodes_by_cell_[changes_[next]];
    if (node >= 0) set(cache, node, digits[changes_[next]]);
  }
  return propagate(cache, work);
}

std::span<const std::int64_t> IncrementalEvaluator::propagate(Cache& cache, std::uint64_t& work) {
  const IncrementalTerms& terms = *cache.terms;
  const std::int64_t* const value = cache.values.data();
  for (std::size_t word = 0; word < cache.stale.size(); ++word) {
    for (std::uint64_t& bits = cache.stale[word]; bits != 0; work += 3) {
      const std::size_t i = 64 * word + std::countr_zero(bits);
      bits &= bits - 1;
      const IncrementalTerms::Node& node = terms.nodes_[i];
      switch (node.op) {
        case Op::input:
          break;
        case Op::constant:
          set(cache, i, node.constant);
          break;
        case Op::lookup:
          set(cache, i, look_up(*node.table, value[node.a]));
          break;
        case Op::choose:
          set(cache, i, value[value[node.a] != 0 ? node.b : node.c]);
          break;
        default:
          set(cache, i, compute(node.op, value[node.a], value[node.b]));
      }
    }
  }
  results_.clear();
  for (const std::uint32_t root : terms.roots_) results_.push_back(value[root]);
  return results_;
}

}  // namespace settle::hunting
