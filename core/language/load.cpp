#include "core/language/load.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/base/supervision.h"
#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/error_log.h"
#include "core/language/linker/linker.h"
#include "core/language/models.h"
#include "core/language/walk.h"

namespace settle {
namespace {

void migrate(Protocol& protocol, DaemonKind daemon) {
  protocol.is_migrated = true;
  for (Variable& variable : protocol.variables) {
    variable.merges = variable.global;
    if (variable.purpose == Purpose::channel) variable.overflow = Overflow::drops;
  }
  if (has_faces(protocol.faults, daemon)) protocol.faults.kind = FaultKind::byzantine_broadcast;
}

// Parses the expression, and leaves its names to be resolved with all the others.
void add_expression(const ExpressionSource& given, int module, LinkState& state) {
  const auto needs_p = [&](const Reference& reference) {
    return reference.use == Reference::Use::value &&
           (reference.name == "p" || reference.name == "neighbor") &&
           !state.values.contains({reference.name, everywhere});
  };
  const char* what = given.is_condition ? "condition" : "expression";
  ParsedExpression parsed = parse_expression(given.source, what);
  const bool has_p = !given.is_condition && std::ranges::any_of(parsed.references, needs_p);
  if (has_p) parsed = parse_expression(given.source, what, true);
  state.protocol.expressions.push_back({parsed.expr, given.is_condition, has_p});
  state.references.emplace_back(module,
                                &state.added_references.emplace_back(std::move(parsed.references)));
}

// Adds the measure `radius`, if the faults give it a meaning. For the distance d, its target is a
// step in which a program moves that is at least d from every faulty process.
void add_radius(Protocol& protocol) {
  const Faults& faults = protocol.faults;
  const bool has_meaning =
      (faults.precede_the_start() || faults.are_byzantine()) && !is_population(protocol);
  if (!has_meaning || std::ranges::count(protocol.measures, "radius", &Measure::name) > 0) return;
  const Span& span = faults.span;
  const ExprPtr least_distance = make_local(0, span);
  const ExprPtr mover = make_local(1, span);
  const ExprPtr other = make_local(2, span);
  const ExprPtr processes = make_graph(GraphFunction::processes, span);
  const ExprPtr distance = make_graph(GraphFunction::distance, span, {mover, other});
  const ExprPtr diameter = make_graph(GraphFunction::diameter, span);
  using enum ExprKind;
  const ExprPtr is_far_or_correct =
      make_expr(logical_or, span,
                {make_expr(greater_equal, span, {distance, least_distance}),
                 make_not(make_expr(faulty, span, {other}))});
  const ExprPtr moves_far_away = make_and(make_expr(moved, span, {mover}, any_program_action),
                                          make_expr(forall, span, {processes, is_far_or_correct}));
  Measure radius{{"radius", span}};
  radius.scope.forall = {
      {{"distance", span}, make_expr(range, span, {make_integer(1, span), diameter})}};
  radius.kind = faults.precede_the_start() ? MeasureKind::radius : MeasureKind::lasting_radius;
  radius.target = make_expr(exists, span, {processes, moves_far_away});
  protocol.measures.push_back(std::move(radius));
}

// Adds the measure `messages`, if there are channels and legitimate configurations to count up to.
void add_messages(Protocol& protocol) {
  if (!has_channels(protocol) || !protocol.legitimate ||
      std::ranges::count(protocol.measures, "messages", &Measure::name) > 0)
    return;
  const Span& span = protocol.legitimate->span;
  protocol.measures.push_back(
      {{"messages", span}, {}, MeasureKind::messages, Unit::moves, protocol.legitimate});
}

Protocol checked_protocol(const Source& main, const FindSource& find, const Amendments& amendments,
                          ErrorLog& log) {
  const Modules modules = load_modules(main, find, amendments, log);
  if (log.is_lost("import")) throw ErrorLog::GiveUp();  // any name may be lost with it
  LinkState state = merge_modules(modules, log);
  Protocol& protocol = state.protocol;
  if (amendments.migrate_under) migrate(protocol, *amendments.migrate_under);
  compose_layers(modules, state, log);
  for (const ExpressionSource& given : amendments.expressions)
    add_expression(given, static_cast<int>(modules.all.size()) - 1, state);
  resolve_names(modules, state, log);

  const LinkTimeExpressions link_time{modules.conditions, state.replaced_defaults};
  check_models(protocol, log);
  check_expansion(protocol, log);
  find_tuple_fields(protocol, link_time, state.maybe_tuple_fields);
  check_dependence(protocol, link_time, log);
  check_decimals(protocol, log);
  check_types(protocol, link_time, log);
  if (!amendments.saved) check_probabilities(protocol, log);
  return std::move(protocol);
}

}  // namespace

std::shared_ptr<const Protocol> load_protocol(const Source& main, const FindSource& find,
                                              const Amendments& amendments) {
  ErrorLog log;
  Protocol protocol = checked_protocol(main, find, amendments, log);
  for (const Definition& definition : protocol.definitions) {
    if (!definition.hole || amendments.allows_holes) continue;
    throw Error(
        "'" + definition.name + "' is a hole, so the protocol is not finished", definition.span,
        "`settle synthesize FILE --graphs FAMILY --output FINISHED.stab` looks for a filling. "
        "Or write a `def` in its place.");
  }
  const auto is_of_step = [&](const ExprPtr& expr) {
    return expr && mentions(protocol, *expr, {ExprKind::moved, ExprKind::next});
  };
  for (Claim& claim : protocol.claims) claim.awaits_step = is_of_step(claim.q);
  for (AddedExpression& added : protocol.expressions) added.of_step = is_of_step(added.expr);
  find_updates_of_globals(protocol);
  add_messages(protocol);
  add_radius(protocol);
  return std::make_shared<const Protocol>(std::move(protocol));
}

ErrorList find_errors(const Source& main, const FindSource& find, const Amendments& amendments) {
  ErrorLog log(true);
  ErrorList list;
  try {
    Supervision::poll();
    list.complete = log.attempt([&] { checked_protocol(main, find, amendments, log); });
  } catch (const ErrorLog::GiveUp&) {
    list.complete = false;
  } catch (const Unfinished&) {
    if (log.errors().empty()) throw;
    list.complete = false;
  }
  list.errors = std::move(log.errors());
  std::ranges::sort(list.errors, {}, [&](const Error& error) {
    const std::string file = error.span.source ? error.span.source->name : "";
    return std::tuple(file != main.name, file, error.span.begin);
  });
  return list;
}

bool is_bare_expression(const std::string& text) {
  ErrorLog strict;
  const auto parses = [](auto parse) { return ErrorLog(true).attempt(parse); };
  return !parses([&] { parse_file({"", "query _: " + text}, strict, /*has_header=*/false); }) &&
         parses([&] { parse_expression({"", text}, "expression"); });
}

}  // namespace settle
