#include "checker/synthesis/holes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

namespace settle::synthesis {

constexpr std::array built_in_values{"true", "false", "none"};

bool have_the_same_values(const Domain& a, const Domain& b) {
  return std::tie(a.kind, a.low, a.count, a.values, a.adds_none) ==
         std::tie(b.kind, b.low, b.count, b.values, b.adds_none);
}

Holes::Holes(const Instance& instance) {
  const Protocol& protocol = *instance.declared();
  for (int i = 0; i < std::ssize(protocol.definitions); ++i) {
    if (!protocol.definitions[i].hole) continue;
    for (const Hole::Argument& argument : protocol.definitions[i].hole->arguments) {
      const auto has_it = [&](const Enum& type) {
        return std::ranges::count(type.constants, argument.name) > 0;
      };
      if (std::ranges::any_of(protocol.enums, has_it) ||
          std::ranges::count(built_in_values, argument.name) > 0) {
        throw Error(
            fmt::format("this argument would hide the value `{}` from the finished definition",
                        argument.name),
            argument.span, "Give it another name.");
      }
    }
    const NumberedHole& hole = all.emplace_back(NumberedHole{
        signature_of(instance, protocol.definitions[i]), i, static_cast<int>(values.size())});
    values.insert(values.end(), hole.entries(), hole.result.size());
  }
  if (all.empty()) {
    throw Error(protocol.name + " has no hole to fill", {},
                "Declare the function to find, as in `hole Next(left: 0..2, own: 0..2): 0..2`.");
  }
}

void Holes::expect_the_same(const Instance& instance) const {
  const Holes other(instance);
  const std::vector<Definition>& definitions = instance.declared()->definitions;
  for (std::size_t i = 0; i < other.all.size(); ++i) {
    const NumberedHole& theirs = other.all[i];
    if (other.all.size() == all.size() && theirs.definition == all[i].definition &&
        have_the_same_values(theirs.result, all[i].result) &&
        std::ranges::equal(theirs.arguments, all[i].arguments, have_the_same_values))
      continue;
    const Definition& hole = definitions[theirs.definition];
    throw Error(
        fmt::format("`{}` has other types on {} than on the first instance", hole.name,
                    instance.network().plan().label),
        hole.span,
        "One filling serves all instances, so the types of a hole must not depend on n or on "
        "a parameter that varies. --least tries the values of a parameter one by one.");
  }
}

void Holes::fill(const Protocol& protocol, const Filling& filling) const {
  for (const NumberedHole& hole : all) {
    const auto first = filling.begin() + hole.first_entry;
    protocol.definitions[hole.definition].hole->entries.assign(first, first + hole.entries());
  }
}

}  // namespace settle::synthesis
