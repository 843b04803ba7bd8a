#include "checker/proof/theorem/counterstep.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "checker/proof/syntax/expression_text.h"
#include "checker/proof/theorem/tuning.h"
#include "checker/proof/translation/steps.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/locality/no_proof.h"

namespace settle::logic {
namespace {

// Reads a model of the solver. Several terms may stand for one process in it.
class ModelReader {
 public:
  ModelReader(Premises& premises, const Claim& claim, Query& query)
      : premises_(premises), theory_(premises.theory), claim_(claim), query_(query) {
    const Terms& terms = query.processes();
    const std::vector<std::int64_t> classes = query.values_of(terms);
    for (std::size_t i = 0; i < terms.size(); ++i) terms_[classes[i]].push_back(terms[i]);
    for (std::size_t i = 0; i < premises.prefixes().size(); ++i) {
      const Formula term = premises.prefixes()[i].term;
      if (term.is_set() && term->sort == Sort::process && query.occurs(term))
        show(term, claim.scope.forall[i].name);
    }
    if (!premises.moments().empty()) first_ = premises.moments().front();
    if (first_.step != nullptr && query.occurs(mover_of(theory_, *first_.step)))
      show(mover_of(theory_, *first_.step));
    for (const Formula term : terms) {
      if (term->depth == 0 && !state_of(term, first_.now).empty()) show(term);
    }
    for (const Formula term : terms) {
      const auto is_beside = [&](Formula p) { return are_linked(p, term); };
      if ((shown_.empty() || std::ranges::any_of(shown_, is_beside)) &&
          !state_of(term, first_.now).empty())
        show(term);
    }
  }

  std::string text() {
    std::string text;
    for (std::size_t i = 0; i < shown_.size(); ++i) text += "\n  - " + line_of(shown_[i]);
    std::vector<std::string> others;
    if (const std::string globals = state_of({}, first_.now); !globals.empty())
      others.push_back(globals);
    for (std::size_t i = 0; i < premises_.prefixes().size(); ++i) {
      const Symbolic& value = premises_.prefixes()[i];
      if (is_known(value) && value.term.is_set() && value.term->sort != Sort::process)
        others.push_back(claim_.scope.forall[i].name + " = " + text_of(value));
    }
    // The axioms do not count the processes, so a small n may be at odds with those that are shown.
    const Formula size = theory_.network.apply(GraphFunction::size, {}).value.term;
    if (query_.occurs(size) && number(size) >= std::ssize(shown_)) {
      add_graph_value(others, GraphFunction::size, {}, "n");
      add_graph_value(others, GraphFunction::diameter, {}, "diameter");
    }
    for (const int open : theory_.coverage.open_parameters) {
      const Symbolic value = Translator(theory_, {}, {}).parameter(open);
      if (is_known(value))
        others.push_back(theory_.protocol.parameters[open].name + " = " + text_of(value));
    }
    return others.empty() ? text : text + "\n  - " + joined(others);
  }

 private:
  std::int64_t number(Formula term) { return query_.values_of({term}).front(); }

  void show(Formula process, std::string name = {}) {
    const std::int64_t own = number(process);
    if (own < 0 || names_.contains(own) || shown_.size() >= theorem_tuning::most_shown_processes)
      return;
    std::vector<std::string> taken;
    for (const Binder& binder : claim_.scope.forall) taken.push_back(binder.name);
    for (const auto& [other, its_name] : names_) taken.push_back(its_name);
    names_[own] = name.empty() ? fresh_name(taken) : std::move(name);
    shown_.push_back(process);
  }

  bool is_known(const Symbolic& value) const {
    if (value.kind == Symbolic::Kind::set) return false;
    return query_.occurs(value.is_none) || (value.term.is_set() && query_.occurs(value.term)) ||
           std::ranges::any_of(value.items, [&](const Symbolic& item) { return is_known(item); });
  }

  std::string text_of(const Symbolic& value) {
    if (number(value.is_none) != 0) return "none";
    if (!is_known(value) || (value.term.is_set() && !query_.occurs(value.term))) return "something";
    std::vector<std::string> items;
    for (const Symbolic& item : value.items) items.push_back(text_of(item));
    if (!value.term.is_set()) return "(" + joined(items) + ")";
    const std::int64_t own = number(value.term);
    if (value.term->sort == Sort::boolean) return own != 0 ? "true" : "false";
    if (value.term->sort == Sort::process) {
      show(value.term);
      return names_.contains(own) ? names_[own] : "another process";
    }
    if (value.enumeration < 0) return std::to_string(own);
    const std::vector<std::string>& constants = theory_.protocol.enums[value.enumeration].constants;
    return own >= 0 && own < std::ssize(constants) ? constants[own] : "something";
  }

  Terms terms_like(Formula process) {
    return process.is_set() ? terms_[number(process)] : Terms{Formula()};
  }

  // Without a process it shows the globals.
  std::string state_of(Formula process, const SymbolicConfiguration* now) {
    std::vector<std::string> parts;
    const Terms owners = terms_like(process);
    for (int i = 0; now != nullptr && i < std::ssize(theory_.protocol.variables); ++i) {
      const Variable& variable = theory_.protocol.variables[i];
      if (variable.indices || variable.global == process.is_set()) continue;
      const auto owner = std::ranges::find_if(
          owners, [&](Formula p) { return is_known(theory_.read(now, {i, p})); });
      if (owner != owners.end())
        parts.push_back(variable.name + " = " + text_of(theory_.read(now, {i, *owner})));
    }
    return joined(parts);
  }

  void add_graph_value(std::vector<std::string>& parts, GraphFunction function,
                       const Terms& arguments, const char* name) {
    const Symbolic value = theory_.network.apply(function, arguments).value;
    if (is_known(value)) parts.push_back(fmt::format("{} = {}", name, text_of(value)));
  }

  bool are_linked(Formula p, Formula q) {
    for (const Formula a : terms_like(p)) {
      for (const Formula b : terms_like(q)) {
        const Formula link = theory_.network.adjacent(a, b);
        if (query_.occurs(link)) return number(link) != 0;
      }
    }
    return false;
  }

  std::string line_of(Formula p) {
    const std::string name = names_[number(p)];
    std::vector<std::string> about, neighbors;
    const Formula root = theory_.network.apply(GraphFunction::root, {}).value.term;
    const bool has_root = theory_.protocol.reads.root && query_.occurs(root);
    if (has_root && number(root) == number(p)) about.emplace_back("the root");
    if (has_root && about.empty())
      add_graph_value(about, GraphFunction::distance, {root, p}, "distance from the root");
    add_graph_value(about, GraphFunction::id, {p}, "id");
    add_graph_value(about, GraphFunction::degree, {p}, "degree");
    const std::string before = state_of(p, first_.now);
    std::vector<std::string> actions;
    for (const bool of_application : {false, true}) {
      for (const Formula term : first_.step != nullptr ? terms_like(p) : Terms()) {
        const Formula taken = action_taken(theory_, *first_.step, term, of_application);
        if (!query_.occurs(taken)) continue;
        if (const std::int64_t action = number(taken);
            action >= 0 && action < std::ssize(theory_.protocol.actions))
          actions.push_back("`" + theory_.protocol.actions[action].name + "`");
        break;
      }
    }
    const std::string after = actions.empty() ? before : state_of(p, &first_.step->after);
    std::string deed = actions.empty() ? "" : " takes " + joined(actions, " and ");
    if (after != before) {
      deed += fmt::format(" from ({}) to ({})", before, after);
    } else if (!before.empty()) {
      deed += fmt::format(" {}has ({})", actions.empty() ? "" : "and ", before);
    }
    for (const Formula q : shown_) {
      if (are_linked(p, q)) neighbors.push_back(names_[number(q)]);
    }
    return fmt::format("{}{}{}{}", name, about.empty() ? "" : " (" + joined(about) + ")", deed,
                       neighbors.empty() ? "" : ", beside " + joined(neighbors));
  }

  Premises& premises_;
  Theory& theory_;
  const Claim& claim_;
  Query& query_;
  Moment first_;
  std::map<std::int64_t, Terms> terms_;
  std::map<std::int64_t, std::string> names_;
  Terms shown_;
};

std::string settled_variables(const Argument& argument) {
  std::vector<std::string> names;
  for (const Stage& stage : argument.stages) {
    for (const Fact* fact : stage.facts) {
      if (fact->is_constant() && is_whole_variable(*fact))
        names.push_back("`" + argument.coverage->protocol.variables[fact->expr->index].name + "`");
    }
  }
  return names.empty() ? ""
                       : fmt::format(" In the end {} no longer change{}.", joined(names),
                                     names.size() == 1 ? "s" : "");
}

}  // namespace

std::string describe_defeat(const Argument& argument, const Question& question,
                            const Context& context) {
  Query query(question.moments->theory.formulas, question.premises, question.goals, 0,
              theorem_tuning::work_of_a_lone_goal, context);
  if (query.decide(0).kind != Outcome::Kind::possible)
    return "A question of the proof is too hard for the solver.";
  const Claim& claim = argument.claim();
  const std::string processes = ModelReader(*question.moments, claim, query).text();
  for (const Hazard& hazard : question.hazards) {
    if (query.values_of({hazard.condition}).front() == 0) continue;
    return fmt::format(
        "settle cannot rule out an error in the model: that {}, in {}.{}{}", hazard.what,
        quoted_place(hazard.span),
        processes.empty() ? "" : " If no execution comes here, a lemma with `always` can say why:",
        processes);
  }
  if (question.moments->region() == Region::limit) {
    return fmt::format(
        "settle cannot rule out that an execution repeats this for ever.{} A lemma that says what "
        "settles, or what falls, may help:{}",
        settled_variables(argument), processes);
  }
  if (claim.within && question.moments->moments().front().step != nullptr)
    return "settle cannot show that this first step brings the target nearer. A lemma with a "
           "smaller bound may help:" +
           processes;
  if (claim.within) {
    return "settle cannot rule out this configuration at the end of the bound. A lemma that says "
           "what each round gains may help:" +
           processes;
  }
  return "settle cannot rule out that an execution comes here. A lemma with `always` that says why "
         "it does not may help:" +
         processes;
}

}  // namespace settle::logic
