#include "checker/hunt/hunting.h"

#include <algorithm>

#include "checker/hunt/hunt.h"
#include "checker/local_search/tuning.h"

namespace settle {
namespace {

class Hunting final : public Engine {
 public:
  Hunting(const Setting& setting, std::optional<double> short_effort)
      : Engine(setting), short_effort_(short_effort) {}

  bool takes_measures() const override { return true; }

  std::optional<Report> answer_together(const Request& taken) override {
    // A hunt keeps the deadline itself, and confirms what it has found even after that.
    const Supervision unlimited = Supervision::none();
    Report report = hunt(*problem_.instance, taken, effort(), context_);
    if (!short_effort_) return report;
    for (ClaimResult& result : report.claims) {
      if (result.verdict == Verdict::fails) {
        result.method = Method::hunt;
      } else {
        result = {result.claim};
      }
    }
    return report;
  }

 private:
  Effort effort() const {
    const auto work = [](double factor) {
      return static_cast<std::uint64_t>(factor * Effort::usual);
    };
    if (short_effort_) return {.work = work(*short_effort_ * hunting::tuning::effort_in_a_proof)};
    if (request_.effort) return {request_.seed, work(*request_.effort)};
    return {request_.seed, request_.until_stopped ? Effort::endless : Effort::usual,
            work(hunting::tuning::patience)};
  }

  std::optional<double> short_effort_;
};

}  // namespace

Turn hunting_alone() { return {"hunting", maker_of<Hunting>(std::nullopt)}; }

Turn short_hunts(double effort) {
  return {"hunting", maker_of<Hunting>(effort), Turn::Reason::is_left_out, /*splits=*/true,
          std::min(effort, 1.0) * hunting::tuning::delay_in_a_proof};
}

}  // namespace settle
