// Suites: TOML files of cases, each a command with the answers that it must give.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/job/job_spec.h"
#include "tools/settle/cli/options.h"

namespace settle {

// One number or word, under its key in a suite: `exit`, or `closure` in the table `verdicts`.
struct Answer {
  std::string key;
  std::string name;  // within the table `key`; empty if `key` is no table
  std::string text;
  // The ends of an enclosure. For a decimal that a suite expects, both ends are that number.
  std::optional<std::pair<double, double>> range;
  Span span;

  std::string title() const { return name.empty() ? key : key + "." + name; }
};

struct Case {
  Span span;
  std::size_t line = 0;  // of that span
  std::string folder;    // of its suite
  std::string protocol;
  bool is_sweep = false;
  bool is_proof = false;
  bool has_graph = true;                   // or else it is a proof for every network
  std::string graph;                       // in a sweep, a family
  std::optional<std::int64_t> max_degree;  // of such a proof
  std::vector<std::string> args;
  std::vector<Answer> expected;
  // What its arguments ask for, once they are parsed, or what is wrong with them.
  Options options;
  std::optional<Misuse> misuse;

  const char* command() const { return is_proof ? "prove" : is_sweep ? "sweep" : "check"; }
  std::string title() const;
  const Answer* expects(const std::string& key) const;
};

// Throws Error, with the place, for anything that is not a key or value of the format.
std::vector<Case> read_suite(const std::string& path);
std::string suite_text(const std::vector<Case>& cases);

}  // namespace settle
