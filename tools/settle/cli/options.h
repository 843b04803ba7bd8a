// What a command line asks for, as plain data. Each command reads the fields of its own flags.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/study/study_spec.h"

namespace settle {

// The library gets only the spec. The rest is about files, the terminal and the process.
struct Options : StudySpec {
  bool covers_every_network() const {
    return portfolio == Portfolio::prove && graph.empty() && graphs.empty();
  }

  std::string protocol;
  std::string folder;  // where relative paths start, if not in the current folder
  std::string graph;
  std::optional<int> max_degree;  // of the graphs that such a proof covers

  // A simulation
  std::string start;
  std::string trace;  // a saved report that `explore` starts from
  std::string script;
  std::optional<std::size_t> steps;
  std::optional<std::int64_t> run;  // the one of a sample to show

  // A synthesis
  std::string least;
  bool all = false;
  std::string output;

  // Resources
  std::optional<int> threads;
  std::optional<std::uint64_t> memory;
  std::optional<double> timeout;

  // Other input, and output
  std::vector<std::string> operands;
  bool json = false;
  bool stats = false;
  bool full = false;    // no trace is abridged
  bool fit = false;     // a sweep looks for closed forms
  bool as_box = false;  // `show` prints an algorithm box
  std::string html;
  std::string tikz;
  std::string dot;
  std::string itf;
  std::string certificate;  // a folder
  std::string junit;
  std::string record;
  std::string journal;
  std::string csv;
  std::string latex;
  std::string pgfplots;
};

}  // namespace settle
