#include "checker/proof/liveness/candidates.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

using CandidateKind = Candidate::Kind;

std::vector<Term> equalities_of(const Model& model, int cell) {
  const Domain& domain = model.instance().cells()[cell].domain;
  std::vector<Term> tests;
  for (std::int64_t i = 0; i < domain.size() && domain.size() <= proof_tuning::most_tested_values;
       ++i)
    tests.push_back(test_of_cell(model, cell, Phrase::Test::equals, i));
  return tests;
}

// For a set, these are its elements. A wide range has only its lowest ones.
std::vector<Term> thresholds_of(const Model& model, int cell) {
  const Domain& domain = model.instance().cells()[cell].domain;
  std::vector<Term> tests;
  if (domain.kind == Domain::Kind::subsets) {
    for (std::int64_t i = 0; i < std::ssize(domain.values); ++i)
      tests.push_back(test_of_cell(model, cell, Phrase::Test::contains, i));
  } else if (domain.size() > 3 && !domain.has_processes()) {
    const std::int64_t end = std::min(domain.size(), proof_tuning::most_thresholds);
    for (std::int64_t i = 1; i < end; ++i)
      tests.push_back(test_of_cell(model, cell, Phrase::Test::at_least, i));
  }
  return tests;
}

bool is_state(const Model& model, int cell) {
  const Cell& own = model.instance().cells()[cell];
  return own.domain.size() > 1 &&
         model.instance().protocol().variables[own.variable].purpose != Purpose::transit;
}

// Finds the conditions that are each other's negation, or that say the same of one variable.
class Equivalents {
 public:
  Equivalents(const Model& model, StepTerms& step_terms) : model_(model), step_terms_(step_terms) {}

  Term first_like(Term term) {
    const Support& support = step_terms_.support(term);
    const int cell = support.cells.size() == 1 && !support.is_about_steps ? support.cells[0] : -1;
    const std::int64_t size = cell < 0 ? 0 : model_.instance().cells()[cell].domain.size();
    if (size == 0 || size > proof_tuning::most_thresholds)
      return std::min(term, model_.terms().negation(term));
    const Term digit = model_.digit(cell);
    const Routine routine(model_.terms(), {&term, 1}, {&digit, 1});
    std::vector<bool> table;
    for (std::int64_t value = 0; value < size; ++value)
      table.push_back(routine.run({&value, 1})[0]);
    if (table[0]) table.flip();
    return firsts_.try_emplace({cell, std::move(table)}, term).first->second;
  }

 private:
  const Model& model_;
  StepTerms& step_terms_;
  std::map<std::pair<int, std::vector<bool>>, Term> firsts_;
};

CandidateKind kind_of(const Model& model, const Vocabulary::Part& part, const Support& support) {
  if (support.is_about_steps) return CandidateKind::step;
  if (part.kind == Vocabulary::Part::Kind::value) return CandidateKind::value;
  const bool is_of_a_program = part.kind == Vocabulary::Part::Kind::enabled &&
                               part.term == model.enabled(model.position_of({part.subject}));
  return is_of_a_program ? CandidateKind::enabled : CandidateKind::part;
}

}  // namespace

std::vector<Candidate> candidates_of(const Task& task, const Vocabulary& vocabulary,
                                     StepTerms& step_terms) {
  const Model& model = task.model;
  Terms& terms = model.terms();
  std::vector<Candidate> all;
  Equivalents equivalents(model, step_terms);
  std::unordered_map<Term, std::size_t> positions;
  const auto add = [&](Term term, CandidateKind kind, Process home) {
    const bool is_flag = terms.bounds(term).low == 0 && terms.bounds(term).high == 1;
    if (terms.is_constant(term) || (!is_flag && kind != CandidateKind::value)) return;
    if (is_flag && kind == CandidateKind::value) kind = CandidateKind::test;
    const Term negation = is_flag ? terms.negation(term) : term;
    const Term first = is_flag ? equivalents.first_like(term) : term;
    const auto [known, is_new] = positions.try_emplace(first, all.size());
    if (is_new) all.push_back({term, negation, kind});
    if (all[known->second].kind == CandidateKind::point && kind == CandidateKind::part)
      all[known->second].kind = CandidateKind::test;
    std::vector<Process>& homes = all[known->second].homes;
    if (std::ranges::count(homes, home) == 0) homes.push_back(home);
  };
  const auto add_tests = [&](const std::vector<Term>& tests, CandidateKind kind, Process owner) {
    for (const Term test : tests) add(test, kind, owner);
  };
  for (int cell = 0; cell < std::ssize(model.instance().cells()); ++cell) {
    if (!is_state(model, cell)) continue;
    const Process owner = model.instance().cells()[cell].owner;
    add(model.digit(cell), CandidateKind::value, owner);
    const std::vector<Term> thresholds = thresholds_of(model, cell);
    const bool is_ordered = thresholds.size() > proof_tuning::few_values &&
                            model.instance().cells()[cell].domain.kind == Domain::Kind::range;
    if (is_ordered) add_tests(thresholds, CandidateKind::test, owner);
    add_tests(equalities_of(model, cell), is_ordered ? CandidateKind::point : CandidateKind::test,
              owner);
    add_tests(thresholds, CandidateKind::test, owner);
  }
  const auto is_relevant = [&](int claim) {
    return claim == task.claim_index || std::ranges::count(task.lemmas, claim, &Lemma::claim) > 0;
  };
  for (const Vocabulary::Part& part : vocabulary.parts()) {
    if (part.is_of_initial || (part.claim && !is_relevant(*part.claim))) continue;
    const Support& support = step_terms.support(part.term);
    const CandidateKind kind = kind_of(model, part, support);
    if (support.is_only_about_globals()) add(part.term, kind, no_process);
    if (support.owners.size() == 1 && support.movers.empty() && kind != CandidateKind::enabled) {
      add(part.term, kind, support.owners[0]);
    } else if (part.subject != no_process) {
      add(part.term, kind, part.subject);
    } else if (!support.is_only_about_globals()) {
      add(part.term, kind, (support.movers.empty() ? support.owners : support.movers)[0]);
    }
  }
  return all;
}

// The likeliest come first: two values, a value and a threshold, three values, two thresholds.
std::vector<Candidate> combinations_at(const Model& model, Process owner) {
  using Tests = std::vector<Term>;
  Terms& terms = model.terms();
  std::vector<Tests> values;
  std::vector<Tests> ranges;
  for (int cell = 0; cell < std::ssize(model.instance().cells()); ++cell) {
    if (model.instance().cells()[cell].owner != owner || !is_state(model, cell)) continue;
    values.push_back(equalities_of(model, cell));
    ranges.emplace_back();
    for (const Term test : thresholds_of(model, cell))
      ranges.back().insert(ranges.back().end(), {test, terms.negation(test)});
  }
  std::vector<Candidate> all;
  const auto add = [&](const Tests& a, const Tests& b, const Tests& c) {
    if (all.size() + a.size() * b.size() * c.size() > proof_tuning::most_combinations) return;
    for (const Term x : a) {
      for (const Term y : b) {
        for (const Term z : c) {
          const Term term = terms.both(terms.both(x, y), z);
          all.push_back(
              {term, terms.negation(term), CandidateKind::combination, {x, y, z}, {owner}});
          std::erase(all.back().tests, true_term);
        }
      }
    }
  };
  const auto for_each_pair = [&](const auto& visit) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) visit(j, i);
    }
  };
  const Tests nothing{true_term};
  for_each_pair([&](std::size_t i, std::size_t j) { add(values[i], values[j], nothing); });
  for_each_pair([&](std::size_t i, std::size_t j) {
    add(values[i], ranges[j], nothing);
    add(ranges[i], values[j], nothing);
  });
  for_each_pair([&](std::size_t i, std::size_t j) {
    for (std::size_t k = j + 1; k < values.size(); ++k) add(values[i], values[j], values[k]);
  });
  for_each_pair([&](std::size_t i, std::size_t j) { add(ranges[i], ranges[j], nothing); });
  return all;
}

}  // namespace settle::sat
