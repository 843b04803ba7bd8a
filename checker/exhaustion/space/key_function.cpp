#include "checker/exhaustion/space/key_function.h"

#include <bit>
#include <set>
#include <unordered_map>

namespace settle::engine {

KeyFunction::KeyFunction(const Model& model, const Packing& packing, Term term) : here_(packing) {
  const Terms& terms = model.terms();
  // The cells of the subterms that read few enough bits, and of each input.
  std::unordered_map<Term, std::vector<int>> narrow;
  for (const Term part : terms.subterms({&term, 1})) {
    const TermNode& node = terms[part];
    if (node.op == Op::constant) narrow[part] = {};
    if (node.op == Op::input) narrow[part] = {terms.input_of(part).index};
    if (narrow.contains(part)) continue;
    if (!narrow.contains(node.a) || !narrow.contains(node.b) || !narrow.contains(node.c)) continue;
    std::set<int> cells;
    for (const Term operand : {node.a, node.b, node.c})
      cells.insert(narrow[operand].begin(), narrow[operand].end());
    int bits = 0;
    for (const int cell : cells) bits += std::countr_zero(packing.fields[cell].size);
    if (bits <= tuning::bits_of_a_view) narrow[part].assign(cells.begin(), cells.end());
  }
  const auto is_part = [&](Term part) { return narrow.contains(part) && !terms.is_constant(part); };
  std::vector<Term> given = terms.subterms({&term, 1}, is_part);
  std::erase_if(given, [&](Term part) { return !is_part(part); });
  for (const Term part : given)
    parts_.push_back({Routine(terms, {&part, 1}), {packing.fields, narrow[part]}});
  joint_ = Routine(terms, {&term, 1}, given);
  values_.resize(given.size());
}

std::int64_t KeyFunction::operator()(const std::uint64_t* key) {
  here_.move_to(key);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    values_[i] = parts_[i].known.get(here_.fields(),
                                     [&] { return parts_[i].routine.run(here_.digits()).front(); });
  }
  return joint_.run(values_).front();
}

}  // namespace settle::engine
