#include "checker/proof/search/houdini.h"

#include <cassert>
#include <numeric>
#include <set>

namespace settle::sat {

std::optional<std::vector<std::size_t>> houdini(Circuit& circuit, const std::vector<Guess>& guesses,
                                                const Literals& given, std::int64_t reserve) {
  std::vector<std::size_t> left(guesses.size());
  std::iota(left.begin(), left.end(), 0);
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
    for (const std::size_t i : left) {
      if (!circuit.value(guesses[i].after)) broken.insert(guesses[i].family);
    }
    assert(!broken.empty());
    std::erase_if(left, [&](std::size_t i) { return broken.contains(guesses[i].family); });
  }
  return left;
}

}  // namespace settle::sat
