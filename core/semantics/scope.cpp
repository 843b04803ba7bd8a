#include "core/semantics/scope.h"

#include <fmt/core.h>

#include <utility>

#include "core/semantics/evaluate.h"

namespace settle {

std::vector<std::vector<Value>> cases_of(const Instance& instance, const Scope& scope) {
  constexpr std::size_t max_cases = 1 << 16;
  std::vector<std::vector<Value>> all{{}};
  for (const Binder& binder : scope.forall) {
    for (const std::vector<Value>& earlier : std::exchange(all, {})) {
      const Value set = evaluate_constant(instance, *binder.set, earlier);
      if (set.is_none()) throw Error("this set is none", binder.set->span);
      for (const Value& value : set.items()) all.emplace_back(earlier).push_back(value);
      if (all.size() > max_cases) {
        throw Error(fmt::format("the `forall` prefixes make over {} cases", max_cases),
                    binder.span);
      }
    }
  }
  return all;
}

}  // namespace settle
