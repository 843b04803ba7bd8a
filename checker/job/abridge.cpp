#include "checker/job/abridge.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "checker/runtime/publish.h"
#include "core/base/wording.h"

namespace settle {
namespace {

// Exchanges all that holds configurations, between two reports of the same shape.
void swap_configurations(Report& a, Report& b) {
  for (std::size_t i = 0; i < a.claims.size(); ++i) a.claims[i].trace.swap(b.claims[i].trace);
  for (std::size_t i = 0; i < a.measures.size(); ++i) a.measures[i].trace.swap(b.measures[i].trace);
  for (std::size_t i = 0; i < a.censuses.size(); ++i) a.censuses[i].worst.swap(b.censuses[i].worst);
  if (a.listing && b.listing) a.listing->configurations.swap(b.listing->configurations);
  a.execution.swap(b.execution);
}

// Puts traces and lists into a report for as long as they fit.
class Refill {
 public:
  Refill(Report& report, const Abridgement& abridgement)
      : report_(report), stop_(abridgement.stop), room_(abridgement.most_values) {}

  void add(const std::optional<Trace>& trace, std::optional<Trace>& place, const Named* subject) {
    if (!trace) return;
    const std::size_t steps = trace->steps.size();
    if (const std::size_t values = values_in(*trace); values <= room_) {
      room_ -= values;
      place = trace;
    } else if (subject == nullptr) {
      warn(execution_left_out(steps));
    } else {
      warn(left_out(
          fmt::format("the trace of '{}', with {},", subject->name, counted(steps, "step"))));
    }
  }

  template <class Item>
  void add(const std::vector<Item>& list, std::vector<Item>& place, const std::string& name) {
    constexpr std::size_t most_items = 100;
    if (list.empty()) return;
    const std::size_t each = size_of(list.front());
    const std::size_t kept = std::min({list.size(), most_items, room_ / each});
    room_ -= kept * each;
    place.assign(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(kept));
    if (kept < list.size())
      warn(left_out(fmt::format("{}, after {},", name, counted(kept, "configuration"))));
  }

 private:
  static std::size_t size_of(const Configuration& state) { return state.size() + 1; }
  static std::size_t size_of(const std::pair<Configuration, Amount>& start) {
    return size_of(start.first);
  }

  Warning left_out(const std::string& what) const {
    using enum Unfinished::Cause;
    const char* why = stop_.cause == interrupt ? "the run was interrupted"
                      : stop_.cause == timeout ? "the time limit was reached"
                      : stop_.cause == memory  ? "memory ran out"
                                               : "a limit on size was reached";
    return {fmt::format("{} is left out: {} before it was written", what, why)};
  }

  void warn(Warning warning) {
    report_.warnings.push_back(std::move(warning));
    if (!report_.stopped) report_.stopped = stop_;
  }

  Report& report_;
  const Unfinished& stop_;
  std::size_t room_;
};

}  // namespace

AbridgeableReport::AbridgeableReport(const Protocol& protocol, Report report)
    : protocol_(protocol), whole_(std::move(report)) {
  Report aside;
  aside.claims.resize(whole_.claims.size());
  aside.measures.resize(whole_.measures.size());
  aside.censuses.resize(whole_.censuses.size());
  aside.listing.emplace();
  swap_configurations(whole_, aside);
  outline_ = whole_;
  swap_configurations(whole_, aside);
}

Report AbridgeableReport::abridged(const Abridgement& abridgement) const {
  Report report = outline_;
  Refill refill(report, abridgement);
  refill.add(whole_.execution, report.execution, nullptr);
  for (std::size_t i = 0; i < whole_.claims.size(); ++i) {
    const ClaimResult& result = whole_.claims[i];
    refill.add(result.trace, report.claims[i].trace, &protocol_.claims[result.claim]);
  }
  for (std::size_t i = 0; i < whole_.measures.size(); ++i) {
    const MeasureResult& result = whole_.measures[i];
    refill.add(result.trace, report.measures[i].trace, &protocol_.measures[result.measure]);
  }
  if (whole_.listing && report.listing) {
    refill.add(whole_.listing->configurations, report.listing->configurations,
               "the rest of the list");
  }
  for (std::size_t i = 0; i < whole_.censuses.size(); ++i) {
    const StartCensus& census = whole_.censuses[i];
    refill.add(census.worst, report.censuses[i].worst,
               fmt::format("the rest of the list of worst starts for '{}'",
                           protocol_.measures[census.measure].name));
  }
  return report;
}

Warning execution_left_out(std::size_t steps) {
  return {fmt::format(
      "the execution, with {}, is left out, since the run was stopped before it was written. With "
      "--steps {} and higher limits, the same seed gives it again",
      counted(steps, "step"), steps)};
}

}  // namespace settle
