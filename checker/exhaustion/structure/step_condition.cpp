#include "checker/exhaustion/structure/step_condition.h"

#include <array>
#include <unordered_map>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

enum Side : unsigned { before = 1, after = 2, other = 4 };

// The largest subterms that read only the cells before the step, or only those after it, and the
// remaining inputs.
std::vector<std::pair<Term, Side>> cut(const Terms& terms, Term root) {
  std::unordered_map<Term, unsigned> sides;
  for (const Term term : terms.subterms({&root, 1})) {
    const TermNode& node = terms[term];
    if (node.op != Op::input) {
      sides[term] = sides[node.a] | sides[node.b] | sides[node.c];
      continue;
    }
    const Input::Kind kind = terms.input_of(term).kind;
    sides[term] = kind == Input::Kind::cell        ? before
                  : kind == Input::Kind::next_cell ? after
                                                   : other;
  }
  const auto is_part = [&](Term term) {
    return sides[term] == before || sides[term] == after || terms[term].op == Op::input;
  };
  std::vector<std::pair<Term, Side>> parts;
  for (const Term term : terms.subterms({&root, 1}, is_part)) {
    if (is_part(term)) parts.emplace_back(term, static_cast<Side>(sides[term]));
  }
  return parts;
}

// Each copy may go to a thread of its own.
struct StepTest {
  struct Reading {
    std::size_t part;
    NodeFunction value;
  };

  struct Known {
    std::array<std::uint64_t, 3> key{~std::uint64_t{0}};  // the two classes and the observed marks
    bool holds = false;
  };

  // Whether the condition holds of each edge, by its position. The steps must outlive the result.
  auto of_edges(Node node, const Steps& steps) {
    const Node source = executions->configuration_of(node);
    const std::uint64_t source_class = known.empty() ? 0 : class_before(source);
    return [this, &steps, source, source_class](std::size_t i) {
      const Node target = executions->configuration_of(steps.target[i]);
      if (known.empty()) return holds(source, steps.moved[i], target);
      const std::array<std::uint64_t, 3> key{source_class,
                                             static_cast<std::uint64_t>(class_after(target)),
                                             (steps.moved[i] & observed).bits()};
      Known& entry = known[(WordsHash()(key) >> 32) & (known.size() - 1)];
      if (entry.key[0] != key[0] || entry.key[1] != key[1] || entry.key[2] != key[2])
        entry = {key, holds(source, steps.moved[i], target)};
      return entry.holds;
    };
  }

  bool holds(Node source, MarkSet moved, Node target) {
    if (std::exchange(last_source, source) != source) {
      for (Reading& reading : of_source) values[reading.part] = reading.value(source);
    }
    for (Reading& reading : of_target) values[reading.part] = reading.value(target);
    for (const auto& [part, mark] : of_marks) values[part] = moved.intersects(mark) ? 1 : 0;
    return joint.run(values).front() != 0;
  }

  const ExecutionGraph* executions;
  std::vector<Reading> of_source, of_target;
  std::vector<std::pair<std::size_t, MarkSet>> of_marks;  // the parts that ask who moved
  Routine joint;
  std::vector<std::int64_t> values;
  Node last_source = ~Node{0};
  // Where tables sort each side into classes, the last answers are kept.
  NodeFunction class_before, class_after;
  MarkSet observed;
  std::vector<Known> known;
};

// The test of a condition, and the rules that mark the moves which it observes.
std::pair<StepTest, StepRules> test_of(ExecutionGraph& executions, Term condition) {
  KripkeStructure& structure = executions.structure();
  const Model& model = structure.model();
  Terms& terms = model.terms();
  StepRules rules = rules_observing(executions, condition);
  const MarkLayout layout = executions.layout(rules);

  StepTest test{&executions};
  std::vector<Term> given;
  std::vector<Term> earlier;
  std::vector<Term> later;
  bool nested = false;
  for (const auto& [part, side] : cut(terms, condition)) {
    const std::size_t position = given.size();
    given.push_back(part);
    if (side != other) {
      const Term plain = terms.substitute(
          part, [&](Term input) { return model.digit(terms.input_of(input).index); });
      (side == before ? earlier : later).push_back(plain);
      (side == before ? test.of_source : test.of_target)
          .push_back({position, structure.space().function_of(plain)});
    } else if (const Input input = terms.input_of(part); input.kind == Input::Kind::moved) {
      const MarkSet mark = layout.observation({input.index, input.action});
      test.observed |= mark;
      test.of_marks.emplace_back(position, mark);
    } else {
      nested = true;
      const Term claim = terms.input({Input::Kind::nested, input.index});
      const auto holds =
          std::make_shared<NodeSet>(structure.select(claim, *executions.configurations()));
      (input.action == 0 ? test.of_source : test.of_target)
          .push_back(
              {position, [holds](Node configuration) { return holds->test(configuration); }});
    }
  }
  test.joint = Routine(terms, {&condition, 1}, given);
  test.values.resize(given.size());
  const auto ignore = [](const Digits& /*member*/) {};
  test.class_before = structure.space().classes(earlier, ignore);
  test.class_after = structure.space().classes(later, ignore);
  if (test.class_before && test.class_after && !nested) {
    test.known.resize(
        std::min<Node>(std::bit_ceil(structure.space().size()), tuning::cached_step_tests));
  }

  return {std::move(test), std::move(rules)};
}

}  // namespace

StepRules rules_observing(ExecutionGraph& executions, Term term) {
  StepRules rules = executions.rules();
  rules.observed = moves_read(executions.model().terms(), term);
  return rules;
}

StepFilter graph_with_step_flag(ExecutionGraph& executions, Term condition) {
  const auto [test, rules] = test_of(executions, condition);
  const Graph all = executions.graph(rules);
  const auto flagged = [own = test](const Expander& expand, Node node) mutable -> Steps& {
    Steps& steps = expand(node / 2);
    const auto holds = own.of_edges(node / 2, steps);
    for (std::size_t i = 0; i < steps.size; ++i)
      steps.target[i] = 2 * steps.target[i] + (holds(i) ? 1 : 0);
    return steps;
  };
  return {rules, derived(all, 2 * all.size, flagged)};
}

StepFilter steps_with(ExecutionGraph& executions, Term condition) {
  const auto [test, rules] = test_of(executions, condition);
  const auto filter = [own = test](Node node, Steps& steps) mutable {
    steps.filter(own.of_edges(node, steps));
  };
  return {rules, adapt(with_coins(executions.graph(rules), Coins::adversarial), filter)};
}

}  // namespace settle::engine
