// The renamings of values that take each solution to a solution.
//
// Variables, arguments and results that are assigned to each other or compared for equality have
// one *sort*. If nothing else is done with the values of a sort, then those that the text never
// names can be renamed at will. This is the scalarset of Ip and Dill, "Better verification through
// symmetry", but it is inferred.
#pragma once

#include <vector>

#include "checker/synthesis/compiled_network.h"
#include "checker/synthesis/formula.h"

namespace settle::synthesis {

struct Renaming {
  // For each entry: the one that it becomes, and what becomes of each of its digits.
  std::vector<int> targets;
  std::vector<std::vector<std::int64_t>> digits;
};

// If there are more than `most`, it gives only the swaps of two values.
std::vector<Renaming> renamings_of(const std::vector<Goal>& goals, const Holes& holes,
                                   std::size_t most);

// Allows only the fillings that come no later than each of their images, in lexicographic order.
void exclude_renamed(const std::vector<Renaming>& renamings, Formula& formula);

}  // namespace settle::synthesis
