#include "tests/fuzz/targets.h"

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "checker/job/job.h"
#include "checker/verify.h"
#include "core/topology/families.h"
#include "core/topology/graph_files.h"
#include "core/topology/read_graph.h"
#include "specs/bundle.h"
#include "tools/formats/json/json.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/suite/suite.h"
#include "tools/settle/sweep/journal.h"

namespace settle {
namespace {

constexpr std::uint64_t fuzz_memory = std::uint64_t{256} << 20;

void insist(bool condition, const char* rule) {
  if (!condition) throw std::logic_error(rule);
}

// For what must work, once the text has been accepted.
template <class Work>
auto without_refusal(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw std::logic_error(draw(error));
  }
}

void save(const std::string& path, const std::string& text) {
  insist((std::ofstream(path) << text << std::flush).good(), "the scratch file can be written");
}

// A small instance is checked too, which has the plain evaluator confirm each trace.
void try_protocol(const std::string& text, const std::string& /*scratch*/) {
  const Job job =
      prepare_job_template({}, {"fuzz.stab", text}, import_bundled).on(read_graph("ring:3"));
  double configurations = 1;
  for (const Cell& cell : job.instance.cells()) {
    configurations *= static_cast<double>(cell.domain.size());
  }
  if (configurations > 1000) return;
  Request request = job.request;
  for (int i = 0; i < std::ssize(job.instance.protocol().measures); ++i) {
    request.measures.push_back(i);
  }
  Context context({.threads = 1, .memory = fuzz_memory, .seconds = 0.2});
  verify(job.instance, request, context);
}

// The argument of --graphs, which may be any argument of --graph.
void try_graph(const std::string& text, const std::string& /*scratch*/) {
  if (text.find_first_of(std::string("/\0", 2)) != std::string::npos) {
    throw Error("it could name a file outside the working folder");
  }
  const std::vector<NetworkPlan> plans = read_family(text);
  insist(!plans.empty(), "a family has a graph");
  without_refusal([&] {
    const Network network(plans.back());
    const Network again(read_graph(plans.back().label));
    insist(again.plan().links == network.plan().links && again.plan().ids == network.plan().ids,
           "a label reads back to its network");
  });
}

// The first byte says whether the rest lists edges or, if it is 'a', neighbours.
void try_edge_list(const std::string& text, const std::string& /*scratch*/) {
  const auto source =
      std::make_shared<const Source>(Source{"fuzz.txt", text.substr(!text.empty())});
  const NetworkPlan plan =
      text.starts_with('a') ? read_adjacency_list(source) : read_edge_list(source);
  without_refusal([&] { return Network(plan); });
}

void try_gml(const std::string& text, const std::string& /*scratch*/) {
  const NetworkPlan plan = read_gml(std::make_shared<const Source>(Source{"fuzz.gml", text}));
  without_refusal([&] { return Network(plan); });
}

void try_trace(const std::string& text, const std::string& scratch) {
  save(scratch, text);
  Context context({.threads = 1, .memory = fuzz_memory});
  if (replay_command().run({.operands = {scratch}}, context) != exit_holds)
    throw Error("it is rejected");
}

void try_journal(const std::string& text, const std::string& scratch) {
  save(scratch, text);
  const std::string key = digest(text);
  {
    Journal journal(scratch);
    std::istringstream words(text);
    for (std::string word; std::getline(words, word, '"');) {
      if (const auto result = journal.find(word)) parse_json(*result, scratch);
    }
    journal.add(key, "{}");
  }
  insist(without_refusal([&] { return Journal(scratch).find(key); }) == "{}",
         "what is added to a damaged journal is found again");
}

void try_suite(const std::string& text, const std::string& scratch) {
  save(scratch, text);
  const std::vector<Case> cases = read_suite(scratch);
  save(scratch, suite_text(cases));
  insist(without_refusal([&] { return read_suite(scratch); }).size() == cases.size(),
         "a recorded suite reads back");
}

}  // namespace

bool FuzzTarget::accepts(const std::string& text, const std::string& scratch) const {
  try {
    const MemoryLimit limit(fuzz_memory);
    read(text, scratch);
    return true;
  } catch (const Error& error) {
    insist(!draw(error).empty(), "a refusal has a message");
  } catch (const Unfinished& stop) {
    insist(*stop.what() != 0, "a stop has a message");
  }
  return false;
}

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr FuzzTarget targets[] = {{"protocol", try_protocol},   {"graph", try_graph},
                                           {"edge_list", try_edge_list}, {"gml", try_gml},
                                           {"trace", try_trace},         {"journal", try_journal},
                                           {"suite", try_suite}};
  return targets;
}

}  // namespace settle
