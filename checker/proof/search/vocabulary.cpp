#include "checker/proof/search/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checker/proof/syntax/expression_text.h"
#include "checker/proof/tuning.h"
#include "checker/replay/replay.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/walk.h"
#include "core/semantics/evaluate.h"
#include "specs/query.h"

namespace settle::sat {
namespace {

using logic::Subjects;
using Test = Phrase::Test;
using Frames = std::vector<std::vector<Value>>;

// The values of the subjects. The first is one of `processes`, if those are given. There are none
// if there would be more than `most`.
Frames frames_of(const Instance& instance, const Subjects& subjects,
                 const std::vector<Process>* processes, std::size_t most) {
  Frames frames(1);
  for (const ExprPtr& set : subjects.sets) {
    if (mentions(instance.protocol(), *set, {ExprKind::subsets})) return {};
    for (const std::vector<Value>& shorter : std::exchange(frames, {})) {
      std::vector<Value> values;
      try {
        if (shorter.empty() && processes != nullptr && logic::is_all_processes(*set)) {
          for (const Process p : *processes) values.push_back(instance.process(p));
        } else {
          values = evaluate_constant(instance, *set, shorter).items();
        }
      } catch (const Error&) {
        continue;  // what guards the set is not known here
      }
      if (frames.size() + values.size() > most) return {};
      for (Value& value : values) frames.emplace_back(shorter).push_back(std::move(value));
    }
  }
  return frames;
}

std::string value_words(const Instance& instance, int cell, Test test, std::int64_t position) {
  const Domain& domain = instance.cells()[cell].domain;
  if (test == Test::none) return "";
  return instance.describe(test == Test::contains ? domain.values[position]
                                                  : domain.value(position));
}

bool is_test_of(const Domain& domain, Test test, std::int64_t position) {
  if (test != Test::contains) return position >= 0 && position < domain.size();
  return domain.kind == Domain::Kind::subsets && position >= 0 &&
         position < std::ssize(domain.values);
}

std::optional<Phrase> negated(std::optional<Phrase> phrase) {
  if (phrase) phrase->is_negated = !phrase->is_negated;
  return phrase;
}

}  // namespace

Term test_of_cell(const Model& model, int cell, Test test, std::int64_t position) {
  Terms& terms = model.terms();
  const Term digit = model.digit(cell);
  const Term number = terms.constant(position);
  if (test == Test::none) return digit;
  if (test == Test::equals) return terms.equal(digit, number);
  return test == Test::at_least ? terms.negation(terms.less(digit, number))
                                : terms.apply(Op::has_bit, digit, number);
}

bool are_comparable(const Cell& a, const Cell& b) {
  const auto is_number = [](const Domain& domain) {
    return domain.kind == Domain::Kind::range && !domain.adds_none;
  };
  return is_number(a.domain) && is_number(b.domain) && a.domain.low == b.domain.low;
}

std::string case_words(const Instance& instance, const Scope& scope,
                       const std::vector<Value>& bindings) {
  std::vector<std::string> equations;
  for (std::size_t i = 0; i < bindings.size(); ++i)
    equations.push_back(scope.forall[i].name + " = " + instance.describe(bindings[i]));
  return joined(equations);
}

Vocabulary::Vocabulary(Compiler& compiler, const Model& model, int claim)
    : compiler_(compiler), model_(model), instance_(model.instance()) {
  const Protocol& protocol = instance_.protocol();
  for (int cell = 0; cell < std::ssize(instance_.cells()); ++cell)
    cells_.emplace(words_of_cell(cell), cell);
  add_actors();
  std::map<int, std::vector<Process>> holders;  // of each action
  for (Process p = 0; p < instance_.network().size(); ++p) {
    for (const int action : instance_.actions_at(p)) holders[action].push_back(p);
  }
  const Subjects each = Subjects().with(make_graph(GraphFunction::processes, {}));
  for (const auto& [action, processes] : holders) {
    visits_ = 0;
    add_parts(each, protocol.actions[action].guard, {}, &processes);
  }
  for (int index = 0; index < std::ssize(protocol.claims); ++index) {
    const Claim& other = protocol.claims[index];
    if (index != claim && !other.lemma && other.form != Form::always) continue;
    Subjects subjects;
    for (const Binder& binder : other.scope.forall) subjects.sets.push_back(binder.set);
    visits_ = 0;
    for (const ExprPtr& condition : {other.scope.from, other.p, other.q}) {
      if (condition) add_parts(subjects, condition, {.claim = index});
    }
  }
  visits_ = 0;
  if (protocol.initial) add_parts({}, protocol.initial, {.is_of_initial = true});
}

void Vocabulary::add_actors() {
  for (const int actor : model_.active_actors(true)) {
    const CompiledActor& own = model_.actors()[actor];
    std::set<int> actions;
    if (!own.application) actions.insert(any_program_action);
    for (const Behavior::Alternative& one : own.behavior.alternatives) actions.insert(one.action);
    const std::string where = "p = " + instance_.network().name(own.process);
    for (const int action : actions) {
      const std::string name =
          action == any_program_action ? "" : ", " + instance_.protocol().actions[action].name;
      add({model_.enabled(actor, action), Part::Kind::enabled, own.process},
          {fmt::format("enabled(p{})", name), where});
      add({model_.terms().input({Input::Kind::moved, own.process, action}), Part::Kind::moved,
           own.process},
          {fmt::format("moved(p{})", name), where});
    }
  }
}

void Vocabulary::add_parts(const Subjects& subjects, const ExprPtr& expr, Part origin,
                           const std::vector<Process>* processes) {
  const Protocol& protocol = instance_.protocol();
  const auto add_values = [&](const Subjects& own, const ExprPtr& value,
                              const auto& again) -> void {
    const ExprPtr body = logic::unfolded(protocol, own, value);
    const bool is_tuple = (body ? body : value)->kind == ExprKind::sequence;
    Part part = origin;
    part.kind = Part::Kind::value;
    if (!is_tuple) return add_instances(own, *value, part, processes);
    for (const ExprPtr& item : (body ? body : value)->operands) again(own, item, again);
  };
  const auto visit = [&](const Subjects& own, const ExprPtr& part, bool is_condition) {
    if (++visits_ > proof_tuning::most_visited_parts) return false;
    if (part->kind == ExprKind::next && !is_condition)
      add_values(own, part->operands[0], add_values);
    if (!is_condition || part->kind == ExprKind::logical_not) return true;
    add_instances(own, *part, origin, processes);
    if (part->kind == ExprKind::member && part->operands[1]->kind == ExprKind::set) {
      for (const ExprPtr& element : part->operands[1]->operands) {
        add_instances(own, *make_expr(ExprKind::equal, {}, {part->operands[0], element}), origin,
                      processes);
      }
    }
    return true;
  };
  logic::for_each_part(protocol, subjects, expr, true, proof_tuning::most_subjects, visit);
}

void Vocabulary::add_instances(const Subjects& subjects, const Expr& expr, Part part,
                               const std::vector<Process>* processes) {
  const Protocol& protocol = instance_.protocol();
  if (!mentions(protocol, expr,
                {ExprKind::field, ExprKind::global, ExprKind::enabled, ExprKind::terminal}) ||
      mentions(protocol, expr, {ExprKind::always, ExprKind::possibly, ExprKind::subsets}))
    return;
  Scope scope;
  std::vector<std::string> names;
  for (const ExprPtr& set : subjects.sets) {
    names.push_back(logic::fresh_name(names, set->kind == ExprKind::range));
    scope.forall.push_back({{names.back()}, set});
  }
  const std::string text = logic::expression_text(protocol, expr, names);
  const std::size_t most = logic::is_about_all(protocol, expr)
                               ? proof_tuning::most_instances / instance_.network().size()
                               : proof_tuning::most_instances;
  for (const std::vector<Value>& frame : frames_of(instance_, subjects, processes, most + 1)) {
    Words words(text, case_words(instance_, scope, frame));
    if (const auto known = terms_.find(words); known != terms_.end()) {
      part.term = known->second;
    } else {
      try {
        part.term = compiler_.predicate(expr, frame).holds;
      } catch (const Error&) {
        return;  // it is too large, or has no meaning without what guards it
      }
    }
    const auto process = std::ranges::find(frame, Value::Kind::process, &Value::kind);
    part.subject = process == frame.end() ? no_process : process->index();
    add(part, std::move(words));
  }
}

void Vocabulary::add(Part part, Words words) {
  if (model_.terms().is_constant(part.term) ||
      terms_.emplace(words, part.term).first->second != part.term)
    return;
  words_.emplace(part.term, std::move(words));
  parts_.push_back(part);
}

Vocabulary::Words Vocabulary::words_of_cell(int cell) const {
  const Cell& own = instance_.cells()[cell];
  if (own.owner == no_process) return {instance_.describe(own), ""};
  return {"p." + instance_.describe(own), "p = " + instance_.network().name(own.owner)};
}

std::optional<Phrase> Vocabulary::as_test_of_cell(Term term) const {
  const Terms& terms = model_.terms();
  const TermNode& node = terms[term];
  const bool compares = node.op == Op::equal || node.op == Op::less || node.op == Op::has_bit;
  const Term digit = compares ? node.a : term;
  if (terms[digit].op != Op::input || terms.input_of(digit).kind != Input::Kind::cell ||
      !terms.is_constant(node.b))
    return std::nullopt;
  const int cell = terms.input_of(digit).index;
  const Domain& domain = instance_.cells()[cell].domain;
  const auto [text, where] = words_of_cell(cell);
  if (cells_.at({text, where}) != cell) return std::nullopt;
  Phrase phrase{text, where, Test::none, terms[node.b].number};
  if (domain.size() == 2 && node.op != Op::has_bit) {
    phrase.is_negated = compares;  // a digit of two values is compared only to find that it is 0
    if (domain.value(1) != Value::boolean(true)) {
      phrase = {text, where, Test::equals, compares ? 0 : 1};
    } else {
      phrase.position = 0;
    }
  } else if (compares) {
    phrase.test = node.op == Op::equal  ? Test::equals
                  : node.op == Op::less ? Test::at_least
                                        : Test::contains;
    phrase.is_negated = node.op == Op::less;
  }
  if (!is_test_of(domain, phrase.test, phrase.position)) return std::nullopt;
  phrase.value = value_words(instance_, cell, phrase.test, phrase.position);
  return phrase;
}

// The second cell's owner is called q.
Vocabulary::Words Vocabulary::words_of_less(int cell, int other) const {
  const Words first = words_of_cell(cell);
  Words second = words_of_cell(other);
  if (second.second.empty() || second.second == first.second)
    return {first.first + " < " + second.first, first.second};
  second.first[0] = second.second[0] = 'q';
  return {first.first + " < " + second.first,
          first.second + (first.second.empty() ? "" : ", ") + second.second};
}

std::optional<Phrase> Vocabulary::as_comparison(Term term) const {
  const Terms& terms = model_.terms();
  const TermNode& node = terms[term];
  if (node.op != Op::less || terms[node.a].op != Op::input || terms[node.b].op != Op::input)
    return std::nullopt;
  const Input& a = terms.input_of(node.a);
  const Input& b = terms.input_of(node.b);
  if (a.kind != Input::Kind::cell || b.kind != Input::Kind::cell ||
      !are_comparable(instance_.cells()[a.index], instance_.cells()[b.index]))
    return std::nullopt;
  const auto [text, where] = words_of_less(a.index, b.index);
  return Phrase{text, where};
}

std::optional<Term> Vocabulary::comparison_in(const Words& words) const {
  const std::vector<Cell>& cells = instance_.cells();
  for (const auto& [first, a] : cells_) {
    if (!words.first.starts_with(first.first + " < ") || !words.second.starts_with(first.second))
      continue;
    for (const auto& [second, b] : cells_) {
      if (are_comparable(cells[a], cells[b]) && words_of_less(a, b) == words)
        return model_.terms().less(model_.digit(a), model_.digit(b));
    }
  }
  return std::nullopt;
}

std::optional<Phrase> Vocabulary::words_of(Term term) const {
  Terms& terms = model_.terms();
  if (term == true_term || term == false_term) return Phrase{.is_negated = term == false_term};
  if (std::optional<Phrase> test = as_test_of_cell(term)) return test;
  const TermNode node = terms[term];
  const auto is_flag = [&](Term t) {
    return terms.bounds(t).low == 0 && terms.bounds(t).high == 1;
  };
  const bool is_negation = node.op == Op::equal && node.b == false_term && is_flag(node.a);
  if (is_negation && as_test_of_cell(node.a)) return negated(as_test_of_cell(node.a));
  if (const auto part = words_.find(term); part != words_.end())
    return Phrase{part->second.first, part->second.second};
  if (std::optional<Phrase> comparison = as_comparison(term)) return comparison;
  if (!is_flag(term)) return std::nullopt;
  if (words_.contains(terms.negation(term)) || is_negation)
    return negated(words_of(terms.negation(term)));
  if ((node.op != Op::both && node.op != Op::either) || !is_flag(node.a) || !is_flag(node.b))
    return std::nullopt;
  Phrase whole{.is_negated = node.op == Op::either};
  for (const Term operand : {node.a, node.b}) {
    std::optional<Phrase> own = whole.is_negated ? negated(words_of(operand)) : words_of(operand);
    if (!own) return std::nullopt;
    if (own->text.empty() && !own->is_negated) {
      whole.all.insert(whole.all.end(), own->all.begin(), own->all.end());
    } else {
      whole.all.push_back(*std::move(own));
    }
  }
  return whole;
}

Term Vocabulary::term_of_atom(const Phrase& phrase) const {
  const Words words(phrase.text, phrase.where);
  if (const auto cell = cells_.find(words); cell != cells_.end()) {
    if (is_test_of(instance_.cells()[cell->second].domain, phrase.test, phrase.position) &&
        phrase.value == value_words(instance_, cell->second, phrase.test, phrase.position))
      return test_of_cell(model_, cell->second, phrase.test, phrase.position);
  } else if (terms_.contains(words) && phrase.test == Test::none) {
    return terms_.at(words);
  } else if (const auto comparison = comparison_in(words);
             comparison && phrase.test == Test::none) {
    return *comparison;
  }
  throw Rejected(fmt::format("it speaks of `{}`{}{}, which the protocol does not have", phrase.text,
                             phrase.value.empty() ? "" : " and the value " + phrase.value,
                             phrase.where.empty() ? "" : " for " + phrase.where));
}

Term Vocabulary::term_of(const Phrase& phrase) const {
  Terms& terms = model_.terms();
  Term term = phrase.text.empty() ? true_term : term_of_atom(phrase);
  for (const Phrase& part : phrase.all) {
    const Term is_false = terms.negation(term_of(part));
    term = terms.both(term, terms.negation(is_false));
  }
  return phrase.is_negated ? terms.negation(term) : term;
}

}  // namespace settle::sat
