#include "core/model/quantifier_order.h"

#include <algorithm>

#include "core/base/supervision.h"
#include "core/language/walk.h"
#include "core/model/diagram.h"
#include "core/model/lowering/lowering.h"
#include "core/semantics/scope.h"

namespace settle {
namespace {

// A bound may have powers and logarithms, which cannot be lowered. So it is left out where it has
// nothing that goes through the processes.
ExprPtr if_quantified(const Protocol& protocol, const ExprPtr& bound) {
  using enum ExprKind;
  return bound && mentions(protocol, *bound,
                           {forall, exists, count, sum, minimum, maximum, filter, image})
             ? bound
             : nullptr;
}

// Lowers the parts of a protocol, and tries to refute each condition that the lowering reports.
class OrderAnalysis {
 public:
  explicit OrderAnalysis(const Instance& instance)
      : instance_(instance), indexing_(instance), lowering_(instance, terms_) {
    lowering_.report_order_dependence([this](Term erroneous, Term avoidable) {
      matters_ = matters_ || (may_hold(erroneous) && may_hold(terms_.both(erroneous, avoidable)));
    });
  }

  bool matters() const { return matters_; }

  void add_declarations() {
    const Protocol& protocol = instance_.protocol();
    for (const Parameter& parameter : protocol.parameters) add(parameter.value);
    for (const Requirement& requirement : protocol.requirements) add(requirement.condition);
    for (Process p = 0; p < instance_.network().size() && !matters_; ++p) {
      for (const Variable& variable : protocol.variables) {
        const std::vector<Value> frame(variable.global ? 0 : 1, instance_.process(p));
        add(variable.indices, frame);
        add(variable.type, frame);
      }
      for (const bool application : {false, true}) lowering_.behavior(p, application);
    }
    add(protocol.initial);
    add(protocol.legitimate);
  }

  void add_question(const Scope& scope, std::initializer_list<ExprPtr> parts) {
    for (const std::vector<Value>& bindings : cases_of(instance_, scope)) {
      for (std::size_t i = 0; i < scope.forall.size(); ++i) {
        add(scope.forall[i].set, std::span(bindings).first(i));
      }
      add(scope.from, bindings);
      for (const ExprPtr& part : parts) add(part, bindings);
    }
  }

 private:
  void add(const ExprPtr& expr, std::span<const Value> frame = {}) {
    if (expr && !matters_) lowering_.predicate(*expr, frame);
  }

  void add(const TypeExpr& type, std::span<const Value> frame) {
    add(type.expr, frame);
    for (const TypeExpr& part : type.parts) add(part, frame);
  }

  bool may_hold(Term condition) {
    if (condition == false_term) return false;
    const std::vector<Term> parts = terms_.subterms({&condition, 1});
    Supervision::tick(parts.size());
    // A diagram speaks of one configuration, not of a step or of an action's picks.
    const bool has_diagram = std::ranges::all_of(parts, [&](Term term) {
      if (terms_[term].op != Op::input) return true;
      const Input& input = terms_.input_of(term);
      return input.kind == Input::Kind::cell ||
             (input.kind == Input::Kind::nested && input.action == 0);
    });
    return !has_diagram || !diagrams_.prove_equal(condition, false_term);
  }

  static constexpr std::uint64_t effort = 1 << 20;

  const Instance& instance_;
  Terms terms_;
  Indexing indexing_;
  Diagrams diagrams_{terms_, indexing_, effort, [] { Supervision::tick(64); }};
  Lowering lowering_;
  bool matters_ = false;
};

}  // namespace

bool quantifier_order_may_matter(const Instance& instance, const std::vector<int>& claims,
                                 const std::vector<int>& measures) {
  const Protocol& protocol = instance.protocol();
  if (protocol.reads.quantifiers_in_id_order.empty()) return false;
  try {
    OrderAnalysis analysis(instance);
    analysis.add_declarations();
    for (const int index : claims) {
      const Claim& claim = protocol.claims[index];
      analysis.add_question(claim.scope, {claim.p, claim.q, if_quantified(protocol, claim.within)});
    }
    for (const int index : measures) {
      const Measure& measure = protocol.measures[index];
      analysis.add_question(
          measure.scope,
          {measure.target, if_quantified(protocol, measure.horizon), measure.value, measure.given});
    }
    return analysis.matters();
  } catch (const Error&) {
    return true;  // the error may be in an element that some orders skip
  }
}

}  // namespace settle
