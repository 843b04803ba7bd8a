#include "checker/proof/search/local_sums.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "checker/proof/search/model_terms.h"
#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

using Part = LinearForm::Part;

// The form of `first` times a factor that outweighs all values of `second`, plus `second`.
std::optional<LinearForm> lexicographic(const Terms& terms, LinearForm first,
                                        const LinearForm& second) {
  constexpr double largest_size = 1e12;
  const auto size_of = [&](const LinearForm& form) {
    double size = 1 + std::abs(static_cast<double>(form.constant));
    for (const auto& [term, factor] : form.parts) {
      const Bounds bounds = terms.bounds(term);
      size += std::abs(static_cast<double>(factor)) *
              std::max(-static_cast<double>(bounds.low), static_cast<double>(bounds.high));
    }
    return size;
  };
  if (size_of(first) * size_of(second) > largest_size) return std::nullopt;
  const auto weight = static_cast<std::int64_t>(size_of(second));
  first.constant = first.constant * weight + second.constant;
  for (Part& part : first.parts) part.factor *= weight;
  first.parts.insert(first.parts.end(), second.parts.begin(), second.parts.end());
  return first;
}

// A form that is positive just where the comparison of two numbers or two tuples holds. Its parts
// may be in any order, and may repeat.
std::optional<LinearForm> positive_form(Terms& terms, Term comparison) {
  const TermNode node = terms[comparison];
  if (node.op == Op::less) return linear_form(terms, node.b, node.a);
  if (node.op == Op::equal && node.b == false_term) {
    std::optional<LinearForm> form = positive_form(terms, node.a);
    if (!form) return std::nullopt;
    form->constant = 1 - form->constant;
    for (Part& part : form->parts) part.factor = -part.factor;
    return form;
  }
  // Tuples are compared by the first items that differ. Where they do, `<=` is the same as `<`.
  const auto form_of_item = [&](Term differ, Term order) -> std::optional<LinearForm> {
    const bool is_negated = terms[order].op == Op::equal && terms[order].b == false_term;
    const TermNode less = terms[is_negated ? terms[order].a : order];
    if (less.op != Op::less || differ != terms.negation(terms.equal(less.a, less.b)))
      return std::nullopt;
    return is_negated ? linear_form(terms, less.a, less.b) : linear_form(terms, less.b, less.a);
  };
  if (node.op == Op::both) {
    std::optional<LinearForm> last = form_of_item(node.a, node.b);
    return last ? last : form_of_item(node.b, node.a);
  }
  if (node.op != Op::choose) return std::nullopt;
  const std::optional<LinearForm> first = form_of_item(node.a, node.b);
  const std::optional<LinearForm> rest = first ? positive_form(terms, node.c) : std::nullopt;
  return rest ? lexicographic(terms, *first, *rest) : std::nullopt;
}

// The term, which reads one configuration, with the cells in `later` read after the step.
Term read_after(const Model& model, Term term, const CellSet& later) {
  return model.terms().substitute(term, [&](Term old) {
    Input input = model.terms().input_of(old);
    if (input.kind != Input::Kind::moved)
      input.kind = later.test(input.index) ? Input::Kind::next_cell : Input::Kind::cell;
    return model.terms().input(input);
  });
}

// Those of the steps that change no other cell of the term than the `free` ones. In a comparison of
// sums, the summands that read none of these cells then cancel before they are encoded.
Term changing_only(const Model& model, Term step, const CellSet& free) {
  Terms& terms = model.terms();
  Term unchanged = true_term;
  const Term narrowed = terms.substitute(step, [&](Term term) {
    const Input input = terms.input_of(term);
    if (input.kind != Input::Kind::next_cell || free.test(input.index)) return term;
    unchanged = terms.both(unchanged, terms.equal(term, model.digit(input.index)));
    return model.digit(input.index);
  });
  return terms.both(narrowed, unchanged);
}

// Whether some comparison among the conditions of the term is about a long sum after the step.
bool compares_a_long_sum(const Terms& terms, Term step) {
  const auto is_after = [&](const Part& part) {
    return std::ranges::any_of(terms.inputs({&part.term, 1}), [&](Term input) {
      return terms.input_of(input).kind == Input::Kind::next_cell;
    });
  };
  return std::ranges::any_of(conditions_in(terms, step), [&](Term condition) {
    const TermNode& node = terms[condition];
    if (node.op != Op::less && node.op != Op::equal) return false;
    const std::optional<LinearForm> form = linear_form(terms, node.a, node.b);
    return form && std::ranges::count_if(form->parts, is_after) > proof_tuning::short_sum;
  });
}

class LocalSums {
 public:
  LocalSums(const Model& model, Budget& budget, const Stages& stages)
      : model_(model),
        terms_(model.terms()),
        budget_(budget),
        actors_(model.active_actors(stages.back().environment)),
        no_cells_(model.instance().cells().size()) {
    for (const Stage& stage : stages) {
      for (const Term fact : conjuncts_of(terms_, stage.invariant))
        facts_.emplace_back(fact, model.cells_read({&fact, 1}));
    }
  }

  // Whether the form is a constant, plus next(Phi) - Phi, plus some multiples of `moved`.
  bool recognize(const LinearForm& form) {
    allowance_ = -form.constant;
    std::map<std::vector<int>, std::map<Term, std::int64_t>> rest;  // by the cells that they read
    for (const auto& [term, factor] : form.parts) {
      std::set<Input::Kind> kinds;
      for (const Term input : terms_.inputs({&term, 1})) kinds.insert(terms_.input_of(input).kind);
      if (kinds.size() != 1) return false;
      if (kinds.contains(Input::Kind::moved)) {
        if (terms_[term].op != Op::input) return false;
        move_terms_[actor_observed_by(model_, terms_.input_of(term))].push_back({term, factor});
        continue;
      }
      const Term before = read_after(model_, term, no_cells_);
      const CellSet cells = model_.cells_read({&before, 1});
      rest[cells_in(cells)][before] += factor;
      if (kinds.contains(Input::Kind::next_cell)) phi_.push_back({{before, factor}, cells});
    }
    return !phi_.empty() && has_single_writers() &&
           std::ranges::all_of(rest, [&](const auto& group) { return cancels(group.second); });
  }

  LocalSumProof prove(Term step) {
    LocalSumProof proof{.applies = true};
    const auto is_before = [&](Term input) {
      return terms_.input_of(input).kind == Input::Kind::cell;
    };
    for (const Term conjunct : conjuncts_of(terms_, step)) {
      if (std::ranges::all_of(terms_.inputs({&conjunct, 1}), is_before))
        premise_ = terms_.both(premise_, conjunct);
    }
    for (const bool ascending : {true, false}) {
      std::vector<int> failed;
      for (const int actor : actors_) {
        if (failed.size() < proof_tuning::most_suspect_actors &&
            !is_within_allowance(actor, ascending, proof))
          failed.push_back(actor);
      }
      if (failed.empty()) return {.applies = true, .proved = true};
      for (const int actor : failed) proof.suspects.push_back(around(actor, step));
      if (model_.concurrency().one_at_a_time) break;
    }
    return proof;
  }

 private:
  struct LocalTerm {
    Part part;
    CellSet cells;
  };

  bool has_single_writers() const {
    if (model_.concurrency().one_at_a_time) return true;
    const CellSet contested = model_.cells_with_several_writers(actors_);
    return std::ranges::none_of(phi_,
                                [&](const LocalTerm& t) { return t.cells.intersects(contested); });
  }

  // Whether the sum is always zero. The two sides of a claim are not always simplified alike.
  bool cancels(const std::map<Term, std::int64_t>& factors) {
    std::vector<Part> parts;
    for (const auto& [term, factor] : factors) {
      if (factor != 0) parts.push_back({term, factor});
    }
    if (parts.empty()) return true;
    Unrolling unrolling(model_, budget_, {});
    const Number sum = sum_of(unrolling.arithmetic(), summands(unrolling, parts));
    return unrolling.circuit().solve({unrolling.arithmetic().is_true(sum)}) ==
           Answer::unsatisfiable;
  }

  static std::vector<Number> summands(Unrolling& unrolling, const std::vector<Part>& parts) {
    std::vector<Number> numbers;
    numbers.reserve(parts.size());
    for (const auto& [term, factor] : parts)
      numbers.push_back(scaled(unrolling.arithmetic(), unrolling.number(term, 0), factor));
    return numbers;
  }

  // The others that may move with the actor, and write a term that it writes.
  std::vector<int> partners_of(int actor) const {
    CellSet shared = no_cells_;
    for (const LocalTerm& term : phi_) {
      if (term.cells.intersects(model_.actors()[actor].writes)) shared |= term.cells;
    }
    std::vector<int> partners = actors_;
    std::erase_if(partners, [&](int other) {
      return !model_.concurrency().may_move_together(actor, other) ||
             !shared.intersects(model_.actors()[other].writes);
    });
    return partners;
  }

  bool is_within_allowance(int actor, bool ascending, LocalSumProof& proof) {
    const CellSet& own = model_.actors()[actor].writes;
    std::vector<int> movers = partners_of(actor);
    std::erase_if(movers, [&](int other) { return (other < actor) != ascending; });
    CellSet earlier = no_cells_;
    for (const int other : movers) earlier |= model_.actors()[other].writes;
    movers.insert(std::ranges::upper_bound(movers, actor), actor);

    std::vector<Part> change = move_terms_[actor];
    CellSet seen = no_cells_;
    for (const auto& [part, cells] : phi_) {
      if (!cells.intersects(own)) continue;
      change.push_back({read_after(model_, part.term, earlier | own), part.factor});
      change.push_back({read_after(model_, part.term, earlier - own), -part.factor});
      seen |= cells;
    }
    Unrolling unrolling(model_, budget_, movers);
    Literals question{unrolling.moves(actor, 0)};
    for (const int mover : movers) {
      seen |= model_.actors()[mover].reads;
      question.push_back(!unrolling.holds(model_.actors()[mover].behavior.erroneous, 0));
    }
    for (const auto& [fact, cells] : facts_) {
      if (cells.is_subset_of(seen)) question.push_back(unrolling.holds(fact, 0));
    }
    // A step has at least one mover, and may have many.
    const std::int64_t allowed =
        model_.concurrency().one_at_a_time ? allowance_ : std::min<std::int64_t>(allowance_, 0);
    question.push_back(
        sum_is_at_least(unrolling.arithmetic(), summands(unrolling, change), allowed + 1));
    const std::int64_t work = budget_.left() / proof_tuning::local_sum_parts;
    Answer answer = unrolling.circuit().solve(question, work);
    // The premise may read the whole network, so it is encoded only where it is needed.
    if (answer == Answer::satisfiable && premise_ != true_term) {
      question.push_back(unrolling.holds(premise_, 0));
      answer = unrolling.circuit().solve(question, work);
    }
    if (answer == Answer::satisfiable && !proof.obstacle) proof.obstacle = unrolling.path(1);
    return answer == Answer::unsatisfiable;
  }

  Term around(int actor, Term step) const {
    CellSet free = model_.actors()[actor].writes;
    for (const int other : partners_of(actor)) free |= model_.actors()[other].writes;
    return changing_only(model_, step, free);
  }

  const Model& model_;
  Terms& terms_;
  Budget& budget_;
  std::vector<int> actors_;
  CellSet no_cells_;
  std::vector<std::pair<Term, CellSet>> facts_;  // that hold before the step, with what they read
  Term premise_ = true_term;  // what else the claim says of the configuration before the step
  std::vector<LocalTerm> phi_;
  std::map<int, std::vector<Part>> move_terms_;  // the multiples of `moved`, by actor
  std::int64_t allowance_ = 0;                   // the greatest change that makes no such step
};

}  // namespace

LocalSumProof rule_out_by_local_sums(const Model& model, Budget& budget, const Stages& stages,
                                     Term step) {
  for (const Term conjunct : conjuncts_of(model.terms(), step)) {
    const std::optional<LinearForm> form = positive_form(model.terms(), conjunct);
    if (!form || form->parts.size() <= 2) continue;
    LocalSums sums(model, budget, stages);
    if (sums.recognize(*form)) return sums.prove(step);
  }
  return {};
}

std::vector<Term> cases_by_mover(const Model& model, const Stages& stages, Term step) {
  if (!model.concurrency().one_at_a_time || !compares_a_long_sum(model.terms(), step))
    return {step};
  std::set<Term> cases;
  for (const int actor : model.active_actors(stages.back().environment))
    cases.insert(changing_only(model, step, model.actors()[actor].writes));
  return {cases.begin(), cases.end()};
}

}  // namespace settle::sat
