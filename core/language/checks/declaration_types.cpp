// Checks that the expressions of each declaration have the types that it needs.
#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/checks/typer.h"

namespace settle {
namespace {

using Kind = Type::Kind;

class TypeCheck {
 public:
  TypeCheck(const Protocol& protocol, ErrorLog& log, Typer::FieldPositions* positions = nullptr)
      : protocol_(protocol), typer_(protocol, log, positions) {}

  Type variable_type(int index) { return typer_.variable_type(index); }

  // Checks the parts that can change a verdict or a measure, lemmas aside, and returns what they
  // read.
  Reads decisive_parts() {
    do {
      for (int i = 0; i < static_cast<int>(protocol_.variables.size()); ++i) {
        typer_.variable_type(i);
        if (protocol_.variables[i].indices) typer_.index_type(i);
      }
      for (const Requirement& required : protocol_.requirements) condition(required.condition);
      for (const Definition& definition : protocol_.definitions) {
        Typer::Frame empty;
        if (definition.hole) typer_.hole_type(*definition.hole, {}, empty);
      }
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

FieldNames field_names_in(const Type& type) {
  FieldNames found{type.names};
  for (const Type& part : type.parts) found.parts.push_back(field_names_in(part));
  return found;
}

}  // namespace

void find_tuple_fields(const Protocol& protocol, const LinkTimeExpressions& link_time,
                       const std::vector<std::shared_ptr<Expr>>& uses) {
  if (uses.empty()) return;
  Typer::FieldPositions positions;
  ErrorLog unread(/*collects=*/true);
  try {
    TypeCheck check(protocol, unread, &positions);
    check.parameters(link_time);
    check.decisive_parts();
    check.lemmas();
    check.explanations();
  } catch (const ErrorLog::GiveUp&) {  // NOLINT(bugprone-empty-catch)
    // The same errors stop check_types, which reports them.
  }
  for (const std::shared_ptr<Expr>& use : uses) {
    const auto found = positions.find(use.get());
    if (found == positions.end()) continue;
    use->kind = ExprKind::item;
    use->index = 0;
    use->operands = {use->operands[0], make_integer(found->second, use->span)};
  }
}

void check_types(Protocol& protocol, const LinkTimeExpressions& link_time, ErrorLog& log) {
  // Parameters go first, so that a wrong value is blamed rather than its uses. They get a separate
  // TypeCheck, so that an unused parameter adds nothing to what the protocol reads.
  TypeCheck(protocol, log).parameters(link_time);
  TypeCheck check(protocol, log);
  protocol.reads_without_lemmas = check.decisive_parts();
  protocol.reads = check.lemmas();
  check.explanations();
  for (int i = 0; i < std::ssize(protocol.variables); ++i)
    protocol.variables[i].field_names = field_names_in(check.variable_type(i));
}

}  // namespace settle
