#include "checker/proof/sat/circuit.h"

#include <algorithm>
#include <utility>

#include "checker/proof/tuning.h"

namespace settle::sat {

Literal Circuit::both(Literal a, Literal b) {
  if (a == false_literal || b == false_literal || a == !b) return false_literal;
  if (a == true_literal || a == b) return b;
  if (b == true_literal) return a;
  const std::array inputs{std::min(a, b), std::max(a, b)};
  if (const auto known = pairs_.find(inputs); known != pairs_.end()) return known->second;
  const Literal gate = fresh();
  add({!gate, a});
  add({!gate, b});
  add({gate, !a, !b});
  return pairs_[inputs] = gate;
}

Literal Circuit::choose(Literal condition, Literal then, Literal otherwise) {
  if (condition < Literal{0}) {
    condition = !condition;
    std::swap(then, otherwise);
  }
  if (condition == true_literal || then == otherwise) return then;
  if (then == true_literal || then == condition) return either(condition, otherwise);
  if (then == false_literal || then == !condition) return both(!condition, otherwise);
  if (otherwise == true_literal || otherwise == !condition) return implies(condition, then);
  if (otherwise == false_literal || otherwise == condition) return both(condition, then);
  if (then < Literal{0}) return !choose(condition, !then, !otherwise);
  const std::array inputs{condition, then, otherwise};
  if (const auto known = choices_.find(inputs); known != choices_.end()) return known->second;
  const Literal gate = fresh();
  add({!condition, !then, gate});
  add({!condition, then, !gate});
  add({condition, !otherwise, gate});
  add({condition, otherwise, !gate});
  if (then != !otherwise) {  // these two follow from the others, and help propagation
    add({!then, !otherwise, gate});
    add({then, otherwise, !gate});
  }
  return choices_[inputs] = gate;
}

Literal Circuit::all(Literals literals) {
  std::erase(literals, true_literal);
  std::ranges::sort(literals);
  literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
  if (std::ranges::binary_search(literals, false_literal)) return false_literal;
  if (literals.empty()) return true_literal;
  if (literals.size() <= 2) return both(literals.front(), literals.back());
  if (const auto known = conjunctions_.find(literals); known != conjunctions_.end())
    return known->second;
  const Literal gate = fresh();
  Literals converse{gate};
  for (const Literal literal : literals) {
    add({!gate, literal});
    converse.push_back(!literal);
  }
  add(converse);
  return conjunctions_[std::move(literals)] = gate;
}

Literal Circuit::any(Literals literals) {
  for (Literal& literal : literals) literal = !literal;
  return !all(std::move(literals));
}

// A few literals exclude each other in pairs. Of many, each excludes the disjunction of those
// before.
void Circuit::require_at_most_one(const Literals& literals) {
  if (literals.size() <= proof_tuning::most_pairwise_literals) {
    for (std::size_t i = 0; i < literals.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) add({!literals[i], !literals[j]});
    }
    return;
  }
  Literal earlier = false_literal;
  for (const Literal literal : literals) {
    add({!earlier, !literal});
    earlier = either(earlier, literal);
  }
}

}  // namespace settle::sat
