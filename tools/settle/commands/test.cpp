#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "specs/bundle.h"
#include "tools/formats/text/printable.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/job/outputs.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/suite/run_case.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/limits.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

// XML cannot hold most control characters, nor bytes that are not UTF-8.
void set_attribute(pugi::xml_node node, const char* name, const std::string& value) {
  node.append_attribute(name) = printable(value).c_str();
}

// CI services show only one of the cases that have the same class name and name. So the second gets
// " (2)" after its name, and so on.
std::string distinct_name(const Case& test, std::map<std::string, int>& uses) {
  const std::string title = printable(test.title());
  std::string name = title;
  while (!uses.emplace(name, 1).second) name = fmt::format("{} ({})", title, ++uses[title]);
  return name;
}

void tally(pugi::xml_node node, const CaseResult& result) {
  const auto add = [&](const char* name, bool counts) {
    pugi::xml_attribute total = node.attribute(name);
    if (total.empty()) total = node.append_attribute(name);
    total = total.as_int() + (counts ? 1 : 0);
  };
  add("tests", true);
  add("failures", !result.differences.empty());
  add("errors", result.erroneous);
  add("skipped", result.skipped);
}

void add_case(pugi::xml_node suite, const Case& test, const std::string& name,
              const CaseResult& result) {
  const std::string& file = test.span.source->name;
  pugi::xml_node node = suite.append_child("testcase");
  set_attribute(node, "name", name);
  set_attribute(node, "classname", file);
  set_attribute(node, "file", file);
  set_attribute(node, "line", std::to_string(test.line));
  set_attribute(node, "time", fmt::format("{:.3f}", result.seconds));
  if (result.skipped) set_attribute(node.append_child("skipped"), "message", result.detail);
  if (!result.erroneous && result.differences.empty()) return;
  pugi::xml_node problem = node.append_child(result.erroneous ? "error" : "failure");
  set_attribute(problem, "message",
                result.erroneous ? result.answers.back().text : joined(result.differences, "; "));
  problem.text() = printable(fmt::format("{}\n{}{}\n", joined(result.differences, "\n"),
                                         result.detail, command_line(test)))
                       .c_str();
}

// The results, one for each case, as the JUnit XML that CI services display.
std::string junit_xml(const std::vector<Case>& cases, const std::vector<CaseResult>& results) {
  pugi::xml_document document;
  pugi::xml_node all = document.append_child("testsuites");
  pugi::xml_node suite;
  std::map<std::string, std::map<std::string, int>> uses;  // by class name and name
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (i == 0 || cases[i].span.source != cases[i - 1].span.source) {
      suite = all.append_child("testsuite");
      set_attribute(suite, "name", cases[i].span.source->name);
    }
    const std::string name = distinct_name(cases[i], uses[printable(cases[i].span.source->name)]);
    add_case(suite, cases[i], name, results[i]);
    tally(suite, results[i]);
    tally(all, results[i]);
  }
  std::ostringstream out;
  document.save(out, "  ");
  return out.str();
}

bool matches(const CaseResult& result) {
  return !result.skipped && !result.erroneous && result.differences.empty();
}

std::string describe(const Case& test, const CaseResult& result, Style style) {
  const std::string mark = matches(result) ? style(Ink::good, "ok   ")
                                           : style(Ink::bad, result.erroneous ? "ERROR" : "FAIL ");
  std::string text =
      fmt::format("{} {}:{}: {}\n", mark, test.span.source->name, test.line, test.title());
  for (const std::string& warning : result.warnings)
    text += paragraph("warning: " + warning, "      ");
  if (matches(result))
    return expects_no_answer(test) ? text : text + paragraph(result.detail, "      ");
  for (const std::string& difference : result.differences) text += paragraph(difference, "      ");
  text += result.detail;
  return result.erroneous ? text : text + "      to run it: " + command_line(test) + '\n';
}

std::vector<Case> read_suites(const Options& options) {
  std::vector<Case> cases;
  for (const std::string& path : options.operands) {
    for (Case& test : read_suite(path)) {
      parse_case(test, *std::ranges::find(commands(), test.command(), &Command::name));
      cases.push_back(std::move(test));
    }
  }
  return cases;
}

// The files that the cases read, and their journals.
std::vector<std::string> files_of_cases(const std::vector<Case>& cases) {
  std::set<std::string> files;
  for (const Case& test : cases) {
    for (std::string& file : files_used_by(test.options)) files.insert(std::move(file));
  }
  return {files.begin(), files.end()};
}

// Prints each result as soon as those before it are known. A watchdog may end it from another
// thread.
class SuiteRun {
 public:
  explicit SuiteRun(const std::vector<Case>& cases) : cases_(cases) {}

  // After a timeout or an interrupt of the whole run, no case begins, and one that ends is skipped.
  void run(const Context& context) {
    const ProgressLine line(
        [&] { return fmt::format("{} of {} cases", done_.load(), cases_.size()); });
    std::atomic<std::size_t> next = 0;
    run_tasks(context, [&]() -> std::unique_ptr<Task> {
      if (context.stop_reason()) return nullptr;
      const std::size_t i = next++;
      if (i >= cases_.size()) return nullptr;
      return case_task(cases_[i], [&, i](CaseResult result) {
        const std::optional<Unfinished> stop = context.stop_reason();
        const std::scoped_lock lock(mutex_);
        add(i, stop ? skipped(*stop) : std::move(result));
      });
    });
  }

  // A result for each case. Those that are not finished are skipped because of `stop`.
  std::vector<CaseResult> end(const std::optional<Unfinished>& stop) {
    const std::scoped_lock lock(mutex_);
    while (results_.size() < cases_.size()) add(results_.size(), skipped(stop.value()));
    return results_;
  }

 private:
  static CaseResult skipped(const Unfinished& stop) {
    return {.detail = stop.what(), .skipped = true};
  }

  void add(std::size_t position, CaseResult result) {
    if (results_.size() == cases_.size()) return;
    ++done_;
    in_order_.add(position, std::move(result));
  }

  void deliver(CaseResult& result) {
    if (!result.skipped)
      ProgressLine::print_above(describe(cases_[results_.size()], result, output_style()));
    results_.push_back(std::move(result));
  }

  const std::vector<Case>& cases_;
  std::mutex mutex_;
  std::vector<CaseResult> results_;
  InOrder<CaseResult> in_order_{[this](CaseResult& result) { deliver(result); }};
  std::atomic<std::size_t> done_ = 0;
};

// Writes a suite that expects today's answers. Its file names are relative to its own folder.
void record(std::vector<Case> cases, const std::vector<CaseResult>& results,
            const std::string& path) {
  for (std::size_t i = 0; i < cases.size(); ++i) {
    Case& test = cases[i];
    if (!results[i].detail.empty() && !(matches(results[i]) && expects_no_answer(test))) {
      throw Error("nothing is recorded, since this case has no answer", test.span);
    }
    test.expected = results[i].answers;
    // Leave out the file and line of a sweep's error, which change with the working folder and with
    // each edit.
    if (Answer& last = test.expected.back(); test.is_sweep && last.key == "error") {
      constexpr std::string_view mark = "error: ";
      if (const auto at = last.text.find(mark); at != std::string::npos)
        last.text.erase(0, at + mark.size());
    }
    const auto rebased = [&](const std::string& file) {
      if (file.starts_with('/')) return file;
      const std::string moved = path_seen_from(folder_of(path), path_in(test.folder, file));
      return find_bundled(moved) != nullptr ? "./" + moved : moved;
    };
    if (find_bundled(test.protocol) == nullptr) test.protocol = rebased(test.protocol);
    if (test.has_graph) test.graph = with_graph_files_moved(test.graph, test.folder, rebased);
  }
  replace_file(path, suite_text(cases));
  print(fmt::format("Recorded {} in {}.\n", counted(cases.size(), "case"), path));
}

// Prints the last lines, and writes the JUnit file. `stop` is why the run is not complete.
ExitStatus conclude(const std::vector<Case>& cases, const std::vector<CaseResult>& results,
                    const std::optional<Unfinished>& stop, double seconds, const Options& options) {
  const auto matched = static_cast<std::size_t>(std::ranges::count_if(results, matches));
  const auto skipped =
      static_cast<std::size_t>(std::ranges::count_if(results, &CaseResult::skipped));
  const Style style = output_style();
  ExitStatus status = matched + skipped == cases.size() ? exit_holds : exit_fails;
  if (std::ranges::any_of(results, &CaseResult::erroneous)) status = exit_error;
  std::string count =
      fmt::format("{} of {} matched", grouped(matched), counted(cases.size(), "case"));
  print("\n");
  if (stop) {
    status = worse(status, exit_status(*stop));
    print(style(Ink::doubt, fmt::format("Stopped: {}.", stop->what())) + '\n');
    count = cases.empty() ? "The suites were still being read"
                          : fmt::format("{}, {} not finished", count, grouped(skipped));
  }
  print(fmt::format("{} ({})\n", style(status == exit_holds ? Ink::good : Ink::bad, count),
                    describe_seconds(seconds)));
  if (!options.junit.empty()) replace_file(options.junit, junit_xml(cases, results));
  if (stop && !options.record.empty()) print_note("Nothing is recorded.\n");
  return status;
}

int run_test(const Options& options, Context& context) {
  const auto start = Context::Clock::now();
  std::vector<Case> cases;
  const auto read = [&] {
    cases = read_suites(options);
    const Command command = test_command();
    if (has_outputs(command, options)) check_outputs(command, options, files_of_cases(cases));
  };
  const auto unread = run_until_stopped(context, read, [&](const Unfinished& stop) {
    return conclude({}, {}, stop, seconds_since(start), options);
  });
  if (unread) return *unread;

  SuiteRun suite(cases);
  // A case may have a higher limit on memory than the suite, so the watchdog applies none.
  const Context watched(context, {.memory = MemoryLimit::none});
  const auto stopped = run_until_stopped(
      watched, [&] { suite.run(context); },
      [&](const Unfinished& stop) {
        return conclude(cases, suite.end(stop), stop, seconds_since(start), options);
      });
  if (stopped) return *stopped;

  const std::vector<CaseResult> results = suite.end(context.stop_reason());
  const bool complete = std::ranges::none_of(results, &CaseResult::skipped);
  const ExitStatus status =
      conclude(cases, results, complete ? std::nullopt : context.stop_reason(),
               seconds_since(start), options);
  if (options.record.empty() || !complete || status == exit_error) return status;
  record(std::move(cases), results, options.record);
  return exit_holds;
}

}  // namespace

Command test_command() {
  return {
      "test",
      "SUITE.toml... [options]",
      "run suites of checks, sweeps and proofs against their expected answers",
      {{"Input", {operand_flag("SUITE", "TOML files of [[case]] tables", Flag::Use::one_or_more)}},
       {"Output",
        {output_flag("--junit", "write the results as JUnit XML", &Options::junit),
         output_flag("--record", "write the cases with today's answers as a new suite",
                     &Options::record)}},
       resource_flags()},
      {"settle test proofs.toml --junit results.xml",
       "settle test draft.toml --record proofs.toml"},
      run_test};
}

}  // namespace settle
