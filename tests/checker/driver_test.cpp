// How the driver combines engines, shown with engines that follow a script.

#include "checker/driver/driver.h"

#include <gmock/gmock.h>

#include <chrono>
#include <functional>
#include <thread>

#include "core/language/load.h"

namespace settle {
namespace {

using Script = std::function<ClaimResult(int claim, Context& context)>;

class ScriptedEngine final : public Engine {
 public:
  ScriptedEngine(const Setting& setting, Script script)
      : Engine(setting), script_(std::move(script)) {}

  ClaimResult answer(int claim) override { return script_(claim, context_); }

 private:
  Script script_;
};

Turn scripted(const Script& script, Turn::Reason reason = Turn::Reason::replaces_earlier) {
  return {"a script", maker_of<ScriptedEngine>(script), reason};
}

Turn proving_by(Method method) {
  return scripted(
      [=](int, Context&) { return ClaimResult{.verdict = Verdict::holds, .method = method}; });
}

Turn giving_up(const std::string& why, Turn::Reason reason) {
  return scripted([=](int, Context&) { return ClaimResult{.explanation = why}; }, reason);
}

Report side_by_side(const std::vector<Turn>& turns, int threads) {
  const auto protocol = load_protocol(
      {"two.stab", "protocol two\nvar x: bool\nproperty a: always true\nproperty b: always true"});
  const Request request{protocol->daemon, {0, 1}};
  Context context({.threads = threads});
  Driver driver({*protocol}, request, context);
  driver.run_side_by_side(turns);
  return driver.take_report();
}

TEST(DriverThreads, TheFirstEngineInTheListGivesTheAnswer) {
  const Turn only_the_first = scripted([](int claim, Context&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return claim == 0 ? ClaimResult{.verdict = Verdict::holds, .method = Method::induction}
                      : ClaimResult();
  });
  for (const int threads : {1, 3}) {
    const Report report = side_by_side(
        {only_the_first, proving_by(Method::potential), proving_by(Method::exhaustion)}, threads);
    EXPECT_EQ(report.claims[0].method, Method::induction);
    EXPECT_EQ(report.claims[1].method, Method::potential);
  }
}

TEST(DriverThreads, AnEngineThatIsNotNeededIsStoppedAndIgnored) {
  const Turn endless = scripted([](int, Context& context) -> ClaimResult {
    while (true) context.poll();
  });
  const Turn failing = scripted([](int, Context&) -> ClaimResult { throw Error("an error"); });
  const Turn slow = scripted([](int, Context&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return ClaimResult{.verdict = Verdict::holds};
  });
  for (const int threads : {1, 3}) {
    const Report report = side_by_side({slow, endless, failing}, threads);
    EXPECT_EQ(report.claims[1].verdict, Verdict::holds);
    EXPECT_FALSE(report.stopped);
    EXPECT_THROW(side_by_side({failing, endless}, threads), Error);
  }
}

TEST(DriverThreads, ReasonsComeInTheOrderOfTheList) {
  using enum Turn::Reason;
  const Report report =
      side_by_side({giving_up("first", replaces_earlier), giving_up("second", replaces_earlier),
                    giving_up("third", is_left_out), giving_up("fourth", follows_earlier)},
                   2);
  EXPECT_EQ(report.claims[0].explanation, "second\nfourth");
}

}  // namespace
}  // namespace settle
