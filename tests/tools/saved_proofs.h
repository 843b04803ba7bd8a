// Changes a saved report, and sees what `settle replay` makes of it.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "tests/tools/shell.h"

namespace settle {

class SavedProofs : public Shell {
 protected:
  using Change = std::function<void(nlohmann::json&)>;

  static nlohmann::json& property(nlohmann::json& report, const std::string& name) {
    for (nlohmann::json& one : report["properties"]) {
      if (one["name"] == name) return one;
    }
    throw std::out_of_range("the report has no property " + name);
  }

  // The report is that of good.json.
  Outcome replay_with(const Change& change) const {
    nlohmann::json report = nlohmann::json::parse(read("good.json"));
    change(report);
    write("bad.json", report.dump());
    return run("settle replay bad.json");
  }

  void expect_rejection(const std::string& message, const Change& change) const {
    const Outcome outcome = replay_with(change);
    EXPECT_EQ(outcome.status, 1) << message << outcome;
    EXPECT_THAT(outcome.err, testing::HasSubstr(message));
  }
};

}  // namespace settle
