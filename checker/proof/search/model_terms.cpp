#include "checker/proof/search/model_terms.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace settle::sat {

Term stuck_term(const Model& model, bool with_environment) {
  Term some = false_term;
  for (const int actor : model.active_actors(with_environment))
    some = model.terms().either(some, model.enabled(actor));
  return model.terms().negation(some);
}

Term error_or_race_term(const Model& model) {
  Terms& terms = model.terms();
  Term found = model.overflow_error(true);
  std::map<int, Term> written;  // by cell: where one of the actors so far can write it
  for (const CompiledActor& actor : model.actors()) {
    found = terms.either(found, actor.behavior.erroneous);
    if (model.concurrency().one_at_a_time) continue;
    std::map<int, Term> own;
    for (const Behavior::Write& write : actor.behavior.all_writes())
      own[write.cell] = terms.either(own[write.cell], write.happens);
    for (const auto& [cell, where] : own) {
      found = terms.either(found, terms.both(written[cell], where));
      written[cell] = terms.either(written[cell], where);
    }
  }
  return found;
}

Term free_of_step_errors(const Model& model) {
  Terms& terms = model.terms();
  const Term whole = terms.negation(model.step_error(true));
  if (!model.has_open_picks()) return whole;
  std::vector<Term> parts = conjuncts_of(terms, whole);
  std::erase_if(parts, [&](Term part) { return reads_a_pick(terms, part); });
  return conjunction_of(terms, parts);
}

bool reads_a_pick(const Terms& terms, Term term) {
  return std::ranges::any_of(terms.inputs({&term, 1}), [&](Term input) {
    return terms.input_of(input).kind == Input::Kind::pick;
  });
}

int actor_observed_by(const Model& model, const Input& moved) {
  const bool application = moved.action != any_program_action &&
                           model.instance().protocol().actions[moved.action].role != Role::program;
  return model.position_of({moved.index, application});
}

std::vector<Term> conjuncts_of(Terms& terms, Term condition) {
  std::set<Term> found;
  std::set<std::pair<Term, bool>> seen;
  for (std::vector<std::pair<Term, bool>> open{{condition, true}}; !open.empty();) {
    const auto [term, positive] = open.back();
    open.pop_back();
    if (!seen.emplace(term, positive).second) continue;
    const TermNode node = terms[term];
    const Bounds first = terms.bounds(node.a);
    if (node.op == (positive ? Op::both : Op::either)) {
      open.insert(open.end(), {{node.a, positive}, {node.b, positive}});
    } else if (node.op == Op::equal && node.b == false_term && first.low == 0 && first.high == 1) {
      open.emplace_back(node.a, !positive);
    } else {
      found.insert(positive ? term : terms.negation(term));
    }
  }
  found.erase(true_term);
  return {found.begin(), found.end()};
}

std::set<Term> conditions_in(const Terms& terms, Term condition) {
  std::set<Term> all;
  for (std::vector<Term> open{condition}; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    if (!all.insert(term).second) continue;
    const TermNode& node = terms[term];
    if (node.op == Op::both || node.op == Op::either) open.insert(open.end(), {node.a, node.b});
    if (node.op == Op::choose) open.insert(open.end(), {node.a, node.b, node.c});
    if (node.op == Op::equal && node.b == false_term) open.push_back(node.a);
  }
  return all;
}

Term conjunction_of(Terms& terms, const std::vector<Term>& conditions) {
  Term all = true_term;
  for (const Term condition : conditions) all = terms.both(all, condition);
  return all;
}

}  // namespace settle::sat
