#include "tools/settle/explore/worst_case.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/verify.h"
#include "core/language/build.h"
#include "core/semantics/rewrite/tree_builder.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

// Makes the configuration the only initial one.
void start_only_in(const Configuration& state, const Instance& instance, Protocol& protocol) {
  const TreeBuilder build(protocol, {protocol.sources.front()});
  std::vector<ExprPtr> equations;
  equations.reserve(state.size());
  for (std::size_t c = 0; c < state.size(); ++c)
    equations.push_back(build.equal(build.place_of(instance.cells()[c]), build.literal(state[c])));
  protocol.initial = build.all(equations);
  protocol.reads.numbering = true;  // it names processes, so they are not interchangeable
}

Protocol with_measures_of_time(Protocol protocol) {
  const Span span{protocol.sources.front()};
  for (const Unit unit : {Unit::rounds, Unit::moves, Unit::steps}) {
    if (std::ranges::count(protocol.measures, plural_of(unit), &Measure::name) > 0) continue;
    Measure measure;
    static_cast<Named&>(measure) = {plural_of(unit), span};
    measure.unit = unit;
    measure.target = make_expr(ExprKind::terminal, span);
    protocol.measures.push_back(std::move(measure));
  }
  return protocol;
}

}  // namespace

std::vector<std::string> worst_case_names(const Protocol& protocol) {
  const Protocol whole = with_measures_of_time(protocol);
  std::vector<std::string> names = mapped(whole.measures, &Measure::name);
  for (const Claim& claim : whole.claims) names.push_back(claim.name);
  return names;
}

WorstCase worst_case_from(const Job& job, const Configuration& start, const std::string& name,
                          Context& context) {
  Protocol protocol = with_measures_of_time(job.instance.protocol());
  start_only_in(start, job.instance, protocol);
  const int index = find_name(worst_case_names(protocol), "measure or property", name);
  const auto measures = static_cast<int>(protocol.measures.size());
  Request request = job.request;
  request.measures = index < measures ? std::vector{index} : std::vector<int>();
  request.claims = index < measures ? std::vector<int>() : std::vector{index - measures};

  const Report report = verify(job.instance.with(protocol), request, context);
  if (report.stopped) throw Unfinished(*report.stopped);
  const auto found = [&](const std::string& answer, const auto& result) {
    return WorstCase{fmt::format("From here, {}. {}", answer, result.explanation), result.trace};
  };
  if (index < measures)
    return found(name + ": " + describe(report.measures[0].amount), report.measures[0]);
  return found(name + " " + name_of(report.claims[0].verdict), report.claims[0]);
}

}  // namespace settle
