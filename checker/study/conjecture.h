// The closed forms that fit the results of a sweep, each with a claim that states it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "checker/study/closed_form.h"
#include "checker/study/summary.h"

namespace settle {

struct Conjecture {
  std::string quantity;
  std::optional<ClosedForm> form;
  std::string obstacle;  // why there is no form
  // A declaration to paste into the protocol. It is a property that holds on the fitted instances,
  // or a definition if the language has no claim about such a quantity.
  std::string declaration;
  bool is_claim = false;
  std::set<std::int64_t> sizes;     // that were fitted
  std::set<std::int64_t> left_out;  // the sizes at which some instance has no value
};

class Conjectures {
 public:
  void add(const StudyInstance& instance, const InstanceResult& result);
  // One for each quantity. `find` serves to load the protocol with each claim.
  std::vector<Conjecture> of(const Summary& summary, const FindSource& find) const;

 private:
  // What a formula can know of an instance.
  struct Place {
    std::int64_t size = 0;
    std::map<std::string, std::int64_t> network;     // m and so on
    std::map<std::string, std::int64_t> parameters;  // those that are integers
    std::string choice;  // a condition that gives the other swept parameters their values

    auto operator<=>(const Place&) const = default;
  };

  struct Series {
    std::shared_ptr<const JobTemplate> job;  // the first that has the quantity
    const Measure* measure = nullptr;        // it is one of these two
    const Claim* claim = nullptr;
    // Instances that agree in their place and their amount are kept once.
    std::map<std::tuple<Place, std::int64_t, std::string, double>, Amount> amounts;
    std::set<std::int64_t> unknown_sizes;
    std::optional<NotableInstance> unbounded;
  };

  FitProblem empty_problem(const Series& series, const Quantity& quantity) const;
  Conjecture fit(const Series& series, const Quantity& quantity, const Summary& summary) const;

  std::map<std::string, Series> series_;  // by quantity
  std::set<std::string> swept_;           // parameters
};

}  // namespace settle
