#include "checker/proof/theorem/candidates.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "checker/proof/syntax/expression_text.h"
#include "checker/proof/syntax/parts.h"
#include "checker/proof/theorem/premises.h"
#include "checker/proof/theorem/tuning.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/walk.h"
#include "core/locality/footprint.h"
#include "core/locality/no_proof.h"

namespace settle::logic {
namespace {

using Exprs = std::vector<ExprPtr>;
using Kind = Candidate::Kind;

ExprPtr node(ExprKind kind, Exprs operands = {}, int index = 0, std::int64_t number = 0) {
  return make_expr(kind, {}, std::move(operands), index, number);
}

ExprPtr of_graph(GraphFunction function, Exprs operands = {}) {
  return node(ExprKind::graph, std::move(operands), static_cast<int>(function));
}

ExprPtr negated(const ExprPtr& expr) {
  if (expr->kind == ExprKind::logical_not) return expr->operands[0];
  if (expr->kind == ExprKind::equal) return node(ExprKind::not_equal, expr->operands);
  return node(ExprKind::logical_not, {expr});
}

bool is_distance_or_height(const Expr& expr) {
  const auto function = static_cast<GraphFunction>(expr.index);
  return function == GraphFunction::distance || function == GraphFunction::height;
}

bool is_key(const Symbolic& value) {
  return value.is_none.is(false) && value.kind != Symbolic::Kind::set &&
         std::ranges::all_of(value.items, is_key);
}

class Collector {
 public:
  explicit Collector(const Argument& argument)
      : protocol_(argument.coverage->protocol),
        claim_(argument.claim()),
        premises_(argument, 0, Region::started),
        step_(premises_.add_step()),
        prefixes_{static_cast<int>(claim_.scope.forall.size())} {}

  Candidates collect() && {
    const Subjects each = Subjects().with(of_graph(GraphFunction::processes));
    add_process(each, each.last());
    Exprs own_frame;
    for (int i = 0; i < prefixes_.size(); ++i) {
      own_frame.push_back(make_local(i, {}));
      const Formula term = premises_.prefixes()[i].term;
      if (term.is_set() && term->sort == Sort::process) add_process(prefixes_, own_frame.back());
    }
    if (protocol_.initial) add_conjuncts({}, protocol_.initial);
    add_claim(claim_, prefixes_, own_frame);
    for (const Claim& claim : protocol_.claims) {
      Subjects subjects;
      Exprs frame;
      for (const Binder& binder : claim.scope.forall) {
        subjects.sets.push_back(binder.set);
        frame.push_back(subjects.last());
      }
      add_claim(claim, subjects, frame);
    }
    add_keys();
    return std::move(found_);
  }

 private:
  // Returns null if it is there already, or is of no use.
  const Candidate* add(Subjects subjects, ExprPtr expr, Kind kind, const Fact* constant = nullptr) {
    if (found_.facts.size() >= theorem_tuning::most_candidates) return nullptr;
    drop_unused(subjects, expr);
    const auto uses_prefix = [&](const Expr& e) {
      return e.kind == ExprKind::local && e.index < subjects.prefixes;
    };
    const auto is_free_of_prefixes = [&](const ExprPtr& e) { return !has_part(*e, uses_prefix); };
    if (is_free_of_prefixes(expr) && std::ranges::all_of(subjects.sets, is_free_of_prefixes)) {
      const Exprs unused(std::exchange(subjects.prefixes, 0));
      expr = with_arguments(expr, unused, 0);
      for (ExprPtr& set : subjects.sets) set = with_arguments(set, unused, 0);
    }
    Candidate candidate{{subjects.sets, expr, subjects.prefixes > 0,
                         mentions(protocol_, *expr, {ExprKind::moved, ExprKind::next})},
                        kind,
                        cost_of(subjects, *expr),
                        constant,
                        origin_};
    candidate.words = words_of(subjects, *expr, kind == Kind::variable || kind == Kind::part);
    if (candidate.is_about_steps && candidate.is_constant()) return nullptr;
    const auto [known, is_new] = by_words_.try_emplace(
        {candidate.words.subjects, candidate.words.text, candidate.is_constant()});
    if (!is_new) {
      if (known->second != nullptr && kind == Kind::stated) known->second->kind = kind;
      return nullptr;
    }
    if (!is_useful(candidate)) return nullptr;
    return known->second = &found_.facts.emplace_back(std::move(candidate));
  }

  Candidate::Cost cost_of(const Subjects& subjects, const Expr& expr) const {
    if (is_about_all(protocol_, expr)) return Candidate::Cost::whole_network;
    if (subjects.sets.size() > 1) return Candidate::Cost::several_subjects;
    const bool is_quantified = any_expression(protocol_, expr, [](const Expr& part) {
      return is_binder(part) || part.kind == ExprKind::enabled;
    });
    return is_quantified ? Candidate::Cost::quantified : Candidate::Cost::flat;
  }

  Proof::Fact words_of(const Subjects& subjects, const Expr& expr, bool is_constant) const {
    std::vector<std::string> names, heads;
    for (const Binder& binder : claim_.scope.forall) names.push_back(binder.name);
    std::vector<std::string> locals(names.begin(), names.begin() + subjects.prefixes);
    for (const ExprPtr& set : subjects.sets) {
      heads.push_back(names.emplace_back(fresh_name(names, set->kind == ExprKind::range)) + " in " +
                      expression_text(protocol_, *set, locals));
      locals.push_back(names.back());
    }
    return {joined(heads), expression_text(protocol_, expr, locals), is_constant};
  }

  // It can be translated, it depends on the configuration, and no earlier constant says the same.
  bool is_useful(const Candidate& candidate) {
    try {
      const auto [frame, fits] = premises_.frame_at_subjects(candidate);
      const Symbolic value = premises_.value(*candidate.expr, step_, frame);
      if (!candidate.is_constant()) premises_.truth(*candidate.expr, step_, frame);
      if (candidate.is_about_steps) return true;
      if (equals(value, premises_.value(*candidate.expr, {&step_.step->after}, frame)).is(true))
        return false;
      if (!candidate.is_constant() || !value.term.is_set() || value.term->sort != Sort::boolean)
        return true;
      return constants_.emplace(fits->id, std::min(value.term->id, (!value.term)->id)).second;
    } catch (const NoProof&) {
      return false;
    } catch (const Untranslatable&) {
      return false;
    }
  }

  void add_condition(const Subjects& subjects, const ExprPtr& expr, Kind kind) {
    const Candidate* constant = add(subjects, expr, kind);
    if (constant == nullptr) return;
    add(subjects, expr, Kind::value, constant);
    add(subjects, negated(expr), kind == Kind::variable ? Kind::excluded : Kind::value, constant);
  }

  void add_parts(const Subjects& outer, const ExprPtr& whole) {
    const auto visit = [&](const Subjects& subjects, const ExprPtr& expr, bool is_condition) {
      using enum ExprKind;
      if (++visits_ > theorem_tuning::most_visited_parts) return false;
      // What a neighbour has by itself, each process is asked for anyway.
      const bool is_redundant =
          subjects.prefixes == 0 && subjects.sets.size() == 2 && !uses(*expr, 0);
      if (is_condition && expr->kind != logical_not && !is_redundant &&
          !is_about_all(protocol_, *expr))
        add_condition(subjects, expr, Kind::part);
      if (expr->kind == next && !is_condition)
        this->add(subjects, expr->operands[0], Kind::variable);
      if (subjects.prefixes == 0 && subjects.sets.size() == 1 &&
          is_all_processes(*subjects.sets[0]) && !is_condition) {
        if (expr->kind == next) stated_keys_.push_back(expr->operands[0]);
        if (expr->kind == graph && is_distance_or_height(*expr)) stated_keys_.push_back(expr);
      }
      return true;
    };
    for_each_part(protocol_, outer, whole, true, outer.prefixes > 0 ? 1 : 2, visit);
  }

  void add_conjuncts(const Subjects& subjects, const ExprPtr& expr) {
    if (++visits_ > theorem_tuning::most_visited_parts) return;
    const ExprPtr body = unfolded(protocol_, subjects, expr);
    const auto splits = [&](const ExprPtr& e) {
      return e->kind == ExprKind::logical_and || e->kind == ExprKind::forall ||
             e->kind == ExprKind::equal || e->kind == ExprKind::conditional ||
             unfolded(protocol_, subjects, e);
    };
    if (body && splits(body)) {
      add_conjuncts(subjects, body);
    } else if (expr->kind == ExprKind::logical_and) {
      for (const ExprPtr& operand : expr->operands) add_conjuncts(subjects, operand);
    } else if (expr->kind == ExprKind::forall &&
               fixed_superset(protocol_, subjects, expr->operands[0]) == expr->operands[0]) {
      const ExprPtr& set = expr->operands[0];
      const Subjects each = subjects.with(of_graph(GraphFunction::processes));
      if (subjects.sets.empty() && set->kind == ExprKind::subtract && !has_part(*set, is_binder)) {
        add_implied(each, node(ExprKind::member, {each.last(), set}), expr->operands[1]);
      } else {
        add_conjuncts(subjects.with(set), expr->operands[1]);
      }
    } else {
      add_implied(subjects, nullptr, expr);
      // Where `A implies forall ...` is violated A holds, and the rest may go by an induction.
      const bool is_conditional =
          expr->kind == ExprKind::implies || expr->kind == ExprKind::logical_or;
      if (is_conditional && is_about_all(protocol_, *expr->operands[1]))
        add_conjuncts(subjects, expr->operands[1]);
    }
  }

  // An equation of integers may need one induction for each direction.
  void add_implied(const Subjects& subjects, const ExprPtr& premise, const ExprPtr& expr) {
    const auto under = [&](const ExprPtr& more) {
      return premise ? node(ExprKind::logical_and, {premise, more}) : more;
    };
    const auto add_one = [&](const ExprPtr& conclusion) {
      add(subjects, premise ? node(ExprKind::implies, {premise, conclusion}) : conclusion,
          Kind::stated);
    };
    const Exprs& parts = expr->operands;
    if (expr->kind == ExprKind::logical_and) {
      for (const ExprPtr& part : parts) add_implied(subjects, premise, part);
      return;
    }
    add_one(expr);
    if (expr->kind == ExprKind::implies || expr->kind == ExprKind::conditional)
      add_implied(subjects, under(parts[0]), parts[1]);
    if (expr->kind == ExprKind::conditional)
      add_implied(subjects, under(negated(parts[0])), parts[2]);
    if (expr->kind != ExprKind::equal || !is_number(subjects, parts[0])) return;
    add_one(node(ExprKind::less_equal, parts));
    add_one(node(ExprKind::greater_equal, parts));
  }

  std::optional<Symbolic> value_of(const Subjects& subjects, const ExprPtr& expr) {
    try {
      return premises_.value(
          *expr, step_,
          premises_.frame_at_subjects({subjects.sets, expr, subjects.prefixes > 0}).first);
    } catch (const NoProof&) {
      return std::nullopt;
    } catch (const Untranslatable&) {
      return std::nullopt;
    }
  }

  bool is_number(const Subjects& subjects, const ExprPtr& expr) {
    const std::optional<Symbolic> value = value_of(subjects, expr);
    return value && value->term.is_set() && value->term->sort == Sort::integer &&
           value->enumeration < 0 && value->is_none.is(false);
  }

  void add_claim(const Claim& claim, const Subjects& subjects, const Exprs& frame) {
    origin_ = &claim;
    for (const ExprPtr& condition : {claim.scope.from, claim.p, claim.q}) {
      if (!condition) continue;
      const ExprPtr expr = with_arguments(condition, frame, subjects.size());
      add_conjuncts(subjects, expr);
      add_parts(subjects, expr);
    }
  }

  void add_values(const Subjects& subjects, const ExprPtr& variable, const ExprPtr& owner) {
    const std::optional<Symbolic> value = value_of(subjects, variable);
    if (!value) return;
    const auto add_value = [&](const ExprPtr& one) {
      add_condition(subjects, node(ExprKind::equal, {variable, one}), Kind::variable);
    };
    if (value->term.is_set() && value->term->sort == Sort::boolean && value->is_none.is(false))
      return add_condition(subjects, variable, Kind::variable);
    add(subjects, variable, Kind::variable);
    if (!value->is_none.is(false)) add_value(node(ExprKind::none));
    if (value->term.is_set() && value->term->sort == Sort::process && owner &&
        may_point_to_owner(*variable))
      add_value(owner);
    if (value->enumeration >= 0) {
      for (std::size_t i = 0; i < protocol_.enums[value->enumeration].constants.size(); ++i) {
        const ExprPtr constant =
            node(ExprKind::enum_constant, {}, value->enumeration, static_cast<std::int64_t>(i));
        if (variable->kind != ExprKind::field || may_have(*variable, *constant))
          add_value(constant);
      }
    }
    for (std::size_t i = 0; i < value->items.size() && value->is_none.is(false); ++i)
      add_values(subjects,
                 node(ExprKind::item, {variable, make_integer(static_cast<std::int64_t>(i), {})}),
                 owner);
    if (!owner || subjects.prefixes > 0 || subjects.sets.size() > 1 ||
        !is_number(subjects, variable))
      return;
    numbers_.push_back(variable);
    if (!protocol_.reads.root) return;
    add_implied(subjects, nullptr, node(ExprKind::equal, {variable, depth()}));
    add(subjects,
        node(ExprKind::equal,
             {variable, with_arguments(variable, {of_graph(GraphFunction::root)}, 1)}),
        Kind::stated);
  }

  bool may_have(const Expr& field, const Expr& constant) {
    return !premises_.theory
                .fits({field.index, premises_.subject(0)}, premises_.value(constant, {}, {}))
                .is(false);
  }

  bool may_point_to_owner(const Expr& variable) {
    const Formula p = premises_.subject(0);
    return variable.kind != ExprKind::field ||
           !premises_.theory.fits({variable.index, p}, scalar(p)).is(false);
  }

  void add_process(const Subjects& subjects, const ExprPtr& p) {
    Exprs state;
    for (int i = 0; i < std::ssize(protocol_.variables); ++i) {
      const Variable& variable = protocol_.variables[i];
      Exprs operands = variable.global ? Exprs() : Exprs{p};
      Subjects own = variable.global ? Subjects() : subjects;
      if (variable.indices) {
        own = own.with(with_arguments(variable.indices, operands, own.size()));
        operands.push_back(own.last());
      }
      if (!variable.global && !variable.indices && !variable.constant)
        state.push_back(node(ExprKind::field, operands, i));
      add_values(own, node(variable.global ? ExprKind::global : ExprKind::field, operands, i),
                 variable.global ? nullptr : p);
    }
    if (state.size() > 1) add(subjects, node(ExprKind::sequence, state, 0, 1), Kind::variable);
    add(subjects, negated(node(ExprKind::enabled, {p}, any_program_action)), Kind::idle);
    for (int i = 0; i < std::ssize(protocol_.actions); ++i) {
      add(subjects, negated(node(ExprKind::moved, {p}, i)), Kind::idle);
      add(subjects, negated(node(ExprKind::enabled, {p}, i)), Kind::idle);
      add_parts(subjects, with_arguments(protocol_.actions[i].guard, {p}, subjects.size()));
    }
  }

  static ExprPtr depth() {
    return of_graph(GraphFunction::distance, {of_graph(GraphFunction::root), make_local(0, {})});
  }

  void add_keys() {
    const auto add_key = [&](const ExprPtr& expr) {
      const std::optional<Symbolic> value =
          value_of(Subjects().with(of_graph(GraphFunction::processes)), expr);
      std::string words = expression_text(protocol_, *expr, {"p"});
      if (value && is_key(*value) && std::ranges::count(found_.keys, words, &Key::words) == 0)
        found_.keys.push_back({.expr = expr, .words = std::move(words)});
    };
    for (const ExprPtr& expr : stated_keys_) {
      if (expr->kind != ExprKind::graph) add_key(expr);
    }
    const auto both_ways = [&](const ExprPtr& expr) {
      return Exprs{expr, node(ExprKind::negate, {expr})};
    };
    Exprs single = numbers_;
    const ExprPtr p = make_local(0, {});
    if (protocol_.reads.root) single.push_back(depth());
    if (protocol_.reads.ids) single.push_back(of_graph(GraphFunction::id, {p}));
    for (const ExprPtr& expr : single) add_key(expr);
    for (const ExprPtr& expr : stated_keys_) add_key(expr);
    for (const ExprPtr& expr : single) add_key(both_ways(expr)[1]);
    for (int i = 0; i < prefixes_.size(); ++i) {
      const Subjects each = prefixes_.with(of_graph(GraphFunction::processes));
      const ExprPtr distance = of_graph(GraphFunction::distance, {make_local(i, {}), each.last()});
      if (value_of(each, distance))
        found_.keys.push_back({distance, true, false, words_of(each, *distance, false).text});
    }
    if (has_topology(protocol_, Topology::path) || has_topology(protocol_, Topology::ring)) {
      found_.keys.push_back({.words = "the position of p"});
      found_.keys.push_back({.is_backwards = true, .words = "the position of p, backwards"});
    }
    for (const ExprPtr& first : numbers_) {
      for (const ExprPtr& second : numbers_) {
        if (first == second) continue;
        for (const ExprPtr& signed_first : both_ways(first))
          add_key(node(ExprKind::sequence, {signed_first, second}, 0, 1));
      }
    }
  }

  const Protocol& protocol_;
  const Claim& claim_;
  Premises premises_;
  Moment step_;
  Subjects prefixes_;
  const Claim* origin_ = nullptr;
  Exprs stated_keys_;  // the distances, and what stands in `next`
  Exprs numbers_;      // the integer variables of a process
  std::map<std::tuple<std::string, std::string, bool>, Candidate*> by_words_;
  std::set<std::pair<int, int>> constants_;  // the formulas of their sets and their values
  std::size_t visits_ = 0;
  Candidates found_;
};

}  // namespace

Candidates candidates_for(const Argument& argument) { return Collector(argument).collect(); }

}  // namespace settle::logic
