#include "checker/proof/liveness/neighborhood.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "checker/proof/search/model_terms.h"

namespace settle::sat {
namespace {

// The same value wherever all the `known` conditions hold, which are ascending.
Term simplified_under(Terms& terms, const std::vector<Term>& known, Term term) {
  const auto rest_of = [&](Term condition) {
    std::vector<Term> rest = conjuncts_of(terms, condition);
    std::erase_if(rest, [&](Term part) { return std::ranges::binary_search(known, part); });
    return conjunction_of(terms, rest);
  };
  while (terms[term].op == Op::choose && rest_of(terms[term].a) == true_term) term = terms[term].b;
  return terms.bounds(term).low == 0 && terms.bounds(term).high == 1 ? rest_of(term) : term;
}

WriteSummaries::Write summary_of(Terms& terms, StepTerms& step_terms, int actor,
                                 const Behavior::Write& write) {
  const auto reads_more = [&](Term term) {
    const Support& support = step_terms.support(term);
    return support.is_about_steps ||
           std::ranges::any_of(support.cells, [&](int cell) { return cell != write.cell; });
  };
  std::vector<Term> conditions = conjuncts_of(terms, write.happens);
  const Term digit = simplified_under(terms, conditions, write.digit);
  std::erase_if(conditions, reads_more);
  return {actor, conjunction_of(terms, conditions),
          reads_more(digit) ? std::nullopt : std::optional(digit)};
}

}  // namespace

Place::Place(const Network& network, std::vector<Process> processes)
    : processes_(std::move(processes)), has_(network.size()), seen_(network.size()) {
  std::ranges::sort(processes_);
  for (const Process p : processes_) {
    has_.set(p);
    seen_.set(p);
    for (const Process q : network.neighbors(p)) seen_.set(q);
  }
}

Place Place::whole(const Network& network) {
  std::vector<Process> all(network.size());
  std::iota(all.begin(), all.end(), 0);
  return {network, std::move(all)};
}

bool Place::sees(const Support& support) const {
  return std::ranges::all_of(support.owners, [&](Process p) { return seen_[p]; }) &&
         std::ranges::all_of(support.movers, [&](Process p) { return has_[p]; });
}

WriteSummaries::WriteSummaries(const Model& model, StepTerms& step_terms, bool with_environment)
    : actors(model.active_actors(with_environment)), by_cell(model.instance().cells().size()) {
  for (const int actor : actors) {
    for (const Behavior::Write& write : model.actors()[actor].behavior.all_writes())
      by_cell[write.cell].push_back(summary_of(model.terms(), step_terms, actor, write));
  }
  for (const SharedChannel& channel : model.instance().shared_channels()) {
    for (const int transit : {channel.sent, channel.taken, channel.lost}) {
      if (transit < 0) continue;
      for (const Write& write : by_cell[transit]) by_cell[channel.queue].push_back({write.actor});
    }
  }
  for (std::vector<Write>& writes : by_cell) {
    const std::set<Write> distinct(writes.begin(), writes.end());
    writes.assign(distinct.begin(), distinct.end());
  }
}

Neighborhood::Neighborhood(const Model& model, const WriteSummaries& summaries, const Place& place,
                           Budget& budget)
    : model_(model),
      summaries_(summaries),
      place_(place),
      circuit_(budget, Solver::Questions::easy),
      steps_{Unrolling(model, arithmetic_, movers()), Unrolling(model, arithmetic_, movers())},
      encoder_(model.terms(), arithmetic_, [this](const Input& input) {
        Number number = number_for(input);
        inputs_.push_back(input);
        return numbers_.emplace_back(std::move(number));
      }) {}

std::vector<int> Neighborhood::movers() const {
  std::vector<int> own = summaries_.actors;
  std::erase_if(own, [&](int actor) { return !place_.has(model_.actors()[actor].process); });
  return own;
}

std::vector<std::int64_t> Neighborhood::values() const {
  std::vector<std::int64_t> all;
  for (const Number& number : numbers_) all.push_back(arithmetic_.value(number));
  return all;
}

// Any other input is left free.
Number Neighborhood::number_for(const Input& input) {
  Unrolling& step = steps_.at(input.copy);
  if (input.kind == Input::Kind::cell) return step.cell(input.index, 0);
  if (input.kind == Input::Kind::next_cell) return digit_after(step, input.index);
  if (input.kind == Input::Kind::moved && place_.has(input.index))
    return Number::flag(step.takes(actor_observed_by(model_, input), input.action, 0));
  return arithmetic_.unknown(input.size, true);
}

// It is what the stated processes leave in the cell, or what some other one may write there.
Number Neighborhood::digit_after(Unrolling& step, int cell) {
  std::vector<WriteSummaries::Write> outside = summaries_.by_cell[cell];
  std::erase_if(
      outside, [&](const auto& write) { return place_.has(model_.actors()[write.actor].process); });
  if (outside.empty()) return step.cell(cell, 1);
  Number digit = step.unknown_digit(cell);
  Literals ways;
  for (const WriteSummaries::Write& write : outside) {
    const Literal happens = ways.emplace_back(moves_outside(step, write.actor));
    circuit_.add({!happens, step.holds(write.only_if, 0)});
    if (write.digit) arithmetic_.require_equal_if(happens, digit, step.number(*write.digit, 0));
  }
  arithmetic_.require_equal_if(!circuit_.any(std::move(ways)), digit, step.cell(cell, 1));
  return digit;
}

// A literal that can be true only where the daemon lets the actor join the stated movers.
Literal Neighborhood::moves_outside(Unrolling& step, int actor) {
  const Concurrency& rules = model_.concurrency();
  const Literal joins = circuit_.fresh();
  if (rules.one_at_a_time) {
    circuit_.add({!joins, !step.a_program_moves(0)});
    circuit_.add({!joins, !step.an_application_moves(0)});
  }
  for (const int other : rules.excluded[actor]) circuit_.add({!joins, !step.moves(other, 0)});
  return joins;
}

}  // namespace settle::sat
