// The measure `radius`, which comes with faults.
#include <algorithm>

#include "core/language/build.h"
#include "core/language/linker/linker.h"
#include "core/language/models.h"

namespace settle {

// For the distance d, the target is a step in which a program moves that is at least d from every
// faulty process.
void add_radius(Protocol& protocol) {
  const Faults& faults = protocol.faults;
  const bool has_meaning =
      (faults.precede_the_start() || faults.are_byzantine()) && !is_population(protocol);
  if (!has_meaning || std::ranges::count(protocol.measures, "radius", &Measure::name) > 0) return;
  const Span& span = faults.span;
  const auto graph = [&](GraphFunction function, std::vector<ExprPtr> arguments = {}) {
    return make_expr(ExprKind::graph, span, std::move(arguments), static_cast<int>(function));
  };
  const ExprPtr least = make_local(0, span);
  const ExprPtr mover = make_local(1, span);
  const ExprPtr other = make_local(2, span);
  const ExprPtr is_far = make_expr(ExprKind::greater_equal, span,
                                   {graph(GraphFunction::distance, {mover, other}), least});
  const ExprPtr far_from_all =
      make_expr(ExprKind::forall, span,
                {graph(GraphFunction::processes),
                 make_expr(ExprKind::logical_or, span,
                           {is_far, make_expr(ExprKind::logical_not, span,
                                              {make_expr(ExprKind::faulty, span, {other})})})});
  const ExprPtr moved = make_expr(ExprKind::moved, span, {mover}, any_program_action);
  Measure radius{{"radius", span}};
  radius.scope.forall = {
      {{"distance", span},
       make_expr(ExprKind::range, span, {make_integer(1, span), graph(GraphFunction::diameter)})}};
  radius.kind = faults.precede_the_start() ? MeasureKind::radius : MeasureKind::lasting_radius;
  radius.target = make_expr(ExprKind::exists, span,
                            {graph(GraphFunction::processes),
                             make_expr(ExprKind::logical_and, span, {moved, far_from_all})});
  protocol.measures.push_back(std::move(radius));
}

}  // namespace settle
