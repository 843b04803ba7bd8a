#include "checker/proof/liveness/step_terms.h"

#include <algorithm>
#include <cassert>
#include <unordered_set>

namespace settle::sat {
namespace {

// Visits the subterms that are not done, operands first, and `visit` must make each one done.
// Unlike Terms::subterms, it takes no longer in a large pool.
template <class IsDone, class Visit>
void visit_upwards(const Terms& terms, Term root, const IsDone& is_done, const Visit& visit) {
  for (std::vector<Term> open{root}; !open.empty();) {
    const Term term = open.back();
    if (is_done(term)) {
      open.pop_back();
      continue;
    }
    for (const Term operand : {terms[term].a, terms[term].b, terms[term].c}) {
      if (term != false_term && !is_done(operand)) open.push_back(operand);
    }
    if (open.back() == term) visit(term);
  }
}

void make_ascending(std::vector<int>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

}  // namespace

template <class Change>
Term StepTerms::image_of(Term term, Images& images, const Change& change) {
  const auto image = [&](Term own) {
    const TermNode node = terms_[own];
    if (node.op == Op::constant) return own;
    if (node.op == Op::input) return terms_.input(change(terms_.input_of(own)));
    if (node.op == Op::lookup) return terms_.lookup(terms_.table_of(own), images.at(node.a));
    return node.op == Op::choose
               ? terms_.choose(images.at(node.a), images.at(node.b), images.at(node.c))
               : terms_.apply(node.op, images.at(node.a), images.at(node.b));
  };
  visit_upwards(
      terms_, term, [&](Term own) { return images.contains(own); },
      [&](Term own) { images.emplace(own, image(own)); });
  return images.at(term);
}

Term StepTerms::after(Term of_a_configuration) {
  return image_of(of_a_configuration, after_, [](Input input) {
    assert(input.kind == Input::Kind::cell);
    input.kind = Input::Kind::next_cell;
    return input;
  });
}

Term StepTerms::in_second_step(Term term) {
  return image_of(term, in_second_step_, [](Input input) {
    input.copy = 1;
    return input;
  });
}

const Support& StepTerms::support(Term term) {
  if (const auto known = supports_.find(term); known != supports_.end()) return known->second;
  Support found;
  std::unordered_set<Term> seen;
  const auto note = [&](Term own) {
    seen.insert(own);
    if (terms_[own].op != Op::input) return;
    const Input& input = terms_.input_of(own);
    if (input.kind != Input::Kind::cell) found.is_about_steps = true;
    if (input.kind == Input::Kind::moved) found.movers.push_back(input.index);
    if (input.kind != Input::Kind::cell && input.kind != Input::Kind::next_cell) return;
    found.cells.push_back(input.index);
    const Process owner = model_.instance().cells()[input.index].owner;
    if (owner != no_process) found.owners.push_back(owner);
  };
  visit_upwards(terms_, term, [&](Term own) { return seen.contains(own); }, note);
  for (std::vector<int>* list : {&found.cells, &found.owners, &found.movers}) make_ascending(*list);
  return supports_[term] = std::move(found);
}

}  // namespace settle::sat
