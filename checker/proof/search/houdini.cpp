#include "checker/proof/search/houdini.h"

#include <cassert>
#include <map>
#include <numeric>
#include <set>

#include "checker/proof/tuning.h"

namespace settle::sat {

std::optional<std::vector<std::size_t>> houdini(Circuit& circuit, const std::vector<Guess>& guesses,
                                                const Literals& given, std::int64_t reserve) {
  std::vector<std::size_t> left(guesses.size());
  std::iota(left.begin(), left.end(), 0);
  std::map<std::size_t, int> breaks;  // by family
  while (!left.empty()) {
    if (circuit.budget().left() <= reserve) return std::nullopt;
    Literals assumptions = given;
    Literals some_is_broken;
    for (const std::size_t i : left) {
      if (guesses[i].before != true_literal) assumptions.push_back(guesses[i].before);
      some_is_broken.push_back(!guesses[i].after);
    }
    const Answer answer =
        circuit.solve_with(some_is_broken, assumptions, circuit.budget().left() - reserve);
    if (answer == Answer::open) return std::nullopt;
    if (answer == Answer::unsatisfiable) break;
    std::set<std::size_t> broken;
    std::erase_if(left, [&](std::size_t i) {
      if (circuit.value(guesses[i].after)) return false;
      broken.insert(guesses[i].family);
      return true;
    });
    assert(!broken.empty());
    for (const std::size_t family : broken) {
      if (++breaks[family] == proof_tuning::most_breaks)
        std::erase_if(left, [&](std::size_t i) { return guesses[i].family == family; });
    }
  }
  return left;
}

}  // namespace settle::sat
