// Checks that the expressions of each declaration have the types that it needs.
#include "core/language/checks/checks.h"
#include "core/language/checks/typer.h"

namespace settle {
namespace {

using Kind = Type::Kind;

class TypeCheck {
 public:
  TypeCheck(const Protocol& protocol, ErrorLog& log) : protocol_(protocol), typer_(protocol, log) {}

  // Checks the parts that can change a verdict or a measure, lemmas aside, and returns what they
  // read.
  Reads decisive_parts() {
    do {
      for (int i = 0; i < static_cast<int>(protocol_.variables.size()); ++i) {
        typer_.variable_type(i);
        if (protocol_.variables[i].indices) typer_.index_type(i);
      }
      for (const Requirement& required : protocol_.requirements) condition(required.condition);
      for (const Action& action : protocol_.actions) {
        Typer::Frame frame = bind(action.binders, {{Kind::process}});
        condition(action.guard, frame);
        typer_.check(action.body, frame);
      }
      condition(protocol_.initial);
      condition(protocol_.legitimate);
      for (const Claim& claim : protocol_.claims) {
        if (!claim.lemma) check(claim);
      }
      for (const Measure& measure : protocol_.measures) {
        const Typer::Frame frame = bind(measure.scope.forall);
        for (const ExprPtr& part : {measure.scope.from, measure.target, measure.given})
          condition(part, frame);
        for (const ExprPtr& part : {measure.horizon, measure.value})
          expect(part, frame, Kind::integer);
      }
      for (const AddedExpression& added : protocol_.expressions) {
        expect(added.expr, Typer::Frame(added.for_each_process ? 1 : 0, {Kind::process}),
               added.is_condition ? Kind::boolean : Kind::open);
      }
    } while (typer_.another_pass());
    return typer_.reads();
  }

  // Returns what the lemmas and the parts before them read.
  Reads lemmas() {
    do {
      for (const Claim& claim : protocol_.claims) {
        if (claim.lemma) check(claim);
      }
    } while (typer_.another_pass());
    return typer_.reads();
  }

  void parameters(const LinkTimeExpressions& link_time) {
    do {
      for (const Parameter& parameter : protocol_.parameters) constant(*parameter.value);
      for (const auto& [index, fallback] : link_time.replaced_defaults) {
        const Type wanted = constant(*fallback);
        const Expr& given = *protocol_.parameters[index].value;
        const Type found = constant(given);
        if (!common_type(wanted, found))
          typer_.mismatch(given.span, describe(wanted, protocol_), found);
      }
      for (const ExprPtr& choice : link_time.conditions) condition(choice);
    } while (typer_.another_pass());
  }

  void explanations() {
    do {
      for (const Claim& claim : protocol_.claims) {
        if (!claim.explanation) continue;
        Typer::Frame frame = bind(claim.explanation->binders, bind(claim.scope.forall));
        condition(claim.explanation->condition, frame);
        for (const ExprPtr& hole : claim.explanation->holes) typer_.type_of(*hole, frame);
      }
    } while (typer_.another_pass());
  }

 private:
  void check(const Claim& claim) {
    const Typer::Frame frame = bind(claim.scope.forall);
    for (const ExprPtr& part : {claim.scope.from, claim.p, claim.q}) condition(part, frame);
    expect(claim.within, frame, Kind::integer);
  }

  Type constant(const Expr& value) {
    Typer::Frame frame;
    Type type = typer_.type_of(value, frame);
    const bool fits = type.is(Kind::integer) || type.is(Kind::boolean) || type.is(Kind::enumerator);
    if (!fits || value.kind == ExprKind::none) {
      return typer_.mismatch(value.span, "an integer, a Boolean or an enum constant", type);
    }
    return type;
  }

  Typer::Frame bind(const std::vector<Binder>& binders, Typer::Frame frame = {}) {
    for (const Binder& binder : binders) frame.push_back(typer_.element_of(*binder.set, frame));
    return frame;
  }

  void expect(const ExprPtr& expr, Typer::Frame frame, Kind kind) {
    if (expr) typer_.expect(*expr, frame, kind);
  }

  void condition(const ExprPtr& expr, const Typer::Frame& frame = {}) {
    expect(expr, frame, Kind::boolean);
  }

  const Protocol& protocol_;
  Typer typer_;
};

}  // namespace

void check_types(Protocol& protocol, const LinkTimeExpressions& link_time, ErrorLog& log) {
  // Parameters go first, so that a wrong value is blamed rather than its uses. They get a separate
  // TypeCheck, so that an unused parameter adds nothing to what the protocol reads.
  TypeCheck(protocol, log).parameters(link_time);
  TypeCheck check(protocol, log);
  protocol.reads_without_lemmas = check.decisive_parts();
  protocol.reads = check.lemmas();
  check.explanations();
}

}  // namespace settle
