#include "tools/settle/suite/run_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <new>

#include "checker/job/job.h"
#include "checker/runtime/refusal.h"
#include "specs/bundle.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/sweep/sweep.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/limits.h"

namespace settle {
namespace {

constexpr double tolerance = 1e-5;

std::vector<std::string> arguments_of(const Case& test) {
  std::vector<std::string> words{test.protocol};
  if (test.has_graph)
    words.insert(words.end(), {test.is_sweep ? "--graphs" : "--graph", test.graph});
  if (test.max_degree)
    words.insert(words.end(), {"--max-degree", std::to_string(*test.max_degree)});
  words.insert(words.end(), test.args.begin(), test.args.end());
  std::vector<std::string> measures;
  for (const Answer& answer : test.expected) {
    if (answer.key == "measures") measures.push_back(answer.name);
  }
  if (!measures.empty()) words.insert(words.end(), {"--measure", joined(measures, ",")});
  return words;
}

Answer number_answer(const std::string& key, const std::string& name, const Count& number) {
  return {key, name, number.digits()};
}

Answer measure_answer(const std::string& name, const Amount& amount) {
  if (amount.kind == Amount::Kind::exact) return {"measures", name, std::to_string(amount.value)};
  Answer answer{"measures", name, describe(amount)};
  if (amount.partial) answer.text = "unknown";
  if (amount.kind == Amount::Kind::enclosure && !amount.partial)
    answer.range = {amount.low, amount.high};
  return answer;
}

void check_names(const Case& test, const Protocol& protocol) {
  for (const Answer& answer : test.expected) {
    try {
      if (answer.key == "verdicts" || answer.key == "counts") find_claim(protocol, answer.name);
    } catch (Misuse& error) {
      error.span = answer.span;
      throw;
    }
  }
}

CaseResult result_of_check(const JobTemplate& job, const Report& report) {
  const Protocol& protocol = *job.protocol;
  CaseResult result;
  std::vector<Answer>& answers = result.answers;
  answers.push_back(number_answer("exit", "", exit_status(job, report)));
  if (report.configurations) {
    answers.push_back(number_answer("configurations", "", *report.configurations));
  }
  if (report.legitimate) answers.push_back(number_answer("legitimate", "", *report.legitimate));
  for (const ClaimResult& claim : report.claims) {
    const std::string& name = protocol.claims[claim.claim].name;
    answers.push_back({"verdicts", name, name_of(claim.verdict)});
    if (claim.count) answers.push_back(number_answer("counts", name, *claim.count));
  }
  for (const MeasureResult& measure : report.measures) {
    answers.push_back(measure_answer(protocol.measures[measure.measure].name, measure.amount));
  }
  if (report.stopped) result.detail = fmt::format("stopped: {}\n", report.stopped->what());
  for (const Warning& warning : report.warnings) {
    if (warning.affects_answers) result.warnings.push_back(warning.message);
  }
  result.out_of_memory = is_out_of_memory(report.stopped);
  return result;
}

// For each size, the least value of the one varied parameter with which every instance passes.
void add_least_values(const Summary& summary, std::vector<Answer>& answers) {
  std::map<std::vector<int>, std::optional<std::int64_t>> least;
  for (const Group& group : summary.groups) {
    if (group.setting.size() != 1 || !summary.stopped.empty()) return;
    const std::string& text = group.setting.front().second;
    std::int64_t value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return;
    std::optional<std::int64_t>& best = least[group.key];
    if (group.passes()) best = std::min(value, best.value_or(value));
  }
  for (const auto& [key, value] : least) {
    const Row parts = mapped(key, [](int part) { return std::to_string(part); });
    answers.push_back({"least", joined(parts, ","), value ? std::to_string(*value) : "none"});
  }
}

CaseResult result_of_sweep(const Summary& summary, const Options& options) {
  CaseResult result;
  std::vector<Answer>& answers = result.answers;
  answers = {number_answer("exit", "", exit_status(summary.conclusion))};
  if (summary.stopped.empty())
    answers.push_back(number_answer("instances", "", summary.counts.total()));
  if (summary.stopped.empty() && summary.counts.unknown == 0) {
    answers.push_back(number_answer("failures", "", summary.counts.fails));
    add_least_values(summary, answers);
  }
  for (const ClaimCounts& claim : summary.claims) {
    const bool open = claim.counts.unknown > 0 || !summary.stopped.empty();
    const Verdict verdict = claim.failure ? Verdict::fails
                            : open        ? Verdict::unknown
                                          : Verdict::holds;
    answers.push_back({"verdicts", claim.name, name_of(verdict)});
  }
  for (const Quantity& quantity : summary.quantities) {
    if (std::ranges::count(options.measures, quantity.name) == 0) continue;
    answers.push_back(measure_answer(quantity.name, summary.worst(quantity)));
  }
  for (const AnswerWarning& warning : summary.answer_warnings)
    result.warnings.push_back(warning.first.explanation);
  if (summary.first_unknown)
    result.detail = "stopped: " + summary.first_unknown->explanation + '\n';
  if (!summary.stopped.empty()) result.detail = "stopped: " + summary.stopped + '\n';
  if (summary.first_error) {
    result.detail = summary.first_error->explanation;
    answers.push_back({"error", "", result.detail.substr(0, result.detail.find('\n'))});
  }
  return result;
}

CaseResult result_of_stop(const Unfinished& stop) {
  return {.answers = {number_answer("exit", "", exit_unknown)},
          .detail = fmt::format("stopped: {}\n", stop.what())};
}

bool expects_error(const Case& test) {
  const Answer* status = test.expects("exit");
  return test.expects("error") != nullptr || (status != nullptr && status->text == "2");
}

void compare(const Case& test, CaseResult& result) {
  std::vector<Answer> expected = test.expected;
  const bool erred = result.answers.back().key == "error" && !expects_error(test);
  if (expected.empty() || (erred && test.expects("exit") == nullptr)) {
    expected.insert(expected.begin(), number_answer("exit", "", exit_holds));
  }
  for (const Answer& wanted : expected) {
    const auto given = std::ranges::find(result.answers, wanted.title(), &Answer::title);
    if (given != result.answers.end() && agrees(wanted, *given)) continue;
    result.differences.push_back(
        fmt::format("{}: expected {}, got {}", wanted.title(), wanted.text,
                    given != result.answers.end() ? given->text : "no answer"));
  }
}

class CaseTask : public Task {
 public:
  CaseTask(Case test, std::function<void(CaseResult)> deliver)
      : test_(std::move(test)), deliver_(std::move(deliver)) {
    const Options& options = test_.options;
    resources = {options.threads, options.memory, options.timeout};
    runs_alone = test_.is_sweep || options.threads || options.memory;
    if (test_.is_sweep) grace_period = grace::one_sweep;
  }

  void run(Context& context) override {
    start_ = Context::Clock::now();
    bool well_formed = false;
    try {
      if (test_.misuse) throw Misuse(*test_.misuse);
      const Options& options = test_.options;
      find_protocol(options.protocol, options.folder);
      well_formed = true;
      if (test_.is_proof && !names_a_family(options)) expect_one_coverage(options);
      result_ = test_.is_sweep                   ? run_sweep(options, context)
                : options.covers_every_network() ? run_for_every_network(options, context)
                                                 : run_check(options, context);
    } catch (Error& error) {
      const bool misuse = dynamic_cast<const Misuse*>(&error) != nullptr;
      if (misuse && !error.span.source) error.span = test_.span;
      result_ = {.answers = {number_answer("exit", "", exit_error), {"error", "", error.what()}},
                 .detail = draw(error),
                 .erroneous = !well_formed || (misuse && !expects_error(test_))};
    } catch (const Unfinished& stop) {
      result_ = result_of_stop(stop);
    } catch (const std::bad_alloc&) {
      result_ = result_of_stop(refused_memory());
    }
  }

  bool ran_out_of_memory() const override { return result_.out_of_memory; }
  void deliver() override { finish(std::move(result_)); }

  void deliver_so_far(const Context& context, const Unfinished& stop) override {
    const Job* job = job_.get();
    finish(job != nullptr ? result_of_check(*job, report_so_far(*job, context, stop))
                          : result_of_stop(stop));
  }

 private:
  CaseResult run_check(const Options& options, Context& context) {
    // A case that ran out of memory beside others runs a second time.
    if (job_.get() == nullptr)
      job_.set(prepare_job(prepare_job_template(options), options, context));
    const Job& job = *job_.get();
    check_names(test_, *job.protocol);
    Report report = verify_job(job, context);
    report.warnings = all_warnings(job, report);
    return result_of_check(job, report);
  }

  CaseResult run_for_every_network(const Options& options, Context& context) const {
    const JobTemplate job_template = prepare_job_template(options);
    check_names(test_, *job_template.protocol);
    return result_of_check(job_template, prove_for_every_network(job_template, options, context));
  }

  CaseResult run_sweep(const Options& options, const Context& context) const {
    ParameterRanges ranges(spec_to_load(options), find_protocol(options.protocol, options.folder),
                           find_imports());
    check_names(test_, *ranges.job_template({})->protocol);
    return result_of_sweep(sweep_quietly(options, context), options);
  }

  void finish(CaseResult result) const {
    if (!result.erroneous) compare(test_, result);
    result.seconds = seconds_since(start_);
    deliver_(std::move(result));
  }

  const Case test_;

  const std::function<void(CaseResult)> deliver_;
  std::atomic<Context::Clock::time_point> start_ = Context::Clock::now();
  SetOnce<Job> job_;
  CaseResult result_;
};

}  // namespace

bool expects_no_answer(const Case& test) {
  return expects_error(test) || std::ranges::any_of(test.expected, [](const Answer& answer) {
           return answer.text == "unknown" || (answer.key == "exit" && answer.text == "3");
         });
}

void parse_case(Case& test, const Command& command) {
  try {
    test.options.folder = test.folder;
    parse_arguments(command, arguments_of(test), test.options);
  } catch (const Misuse& misuse) {
    test.misuse = misuse;
    test.options = {.protocol = test.protocol, .folder = test.folder, .graph = test.graph};
  }
}

std::string command_line(const Case& test) {
  std::vector<std::string> words = arguments_of(test);
  if (find_bundled(test.protocol) == nullptr) words[0] = path_in(test.folder, test.protocol);
  if (test.has_graph) words[2] = locate_graph(test.graph, test.folder);
  return fmt::format("settle {} {}", test.command(), joined(mapped(words, shell_word), " "));
}

std::unique_ptr<Task> case_task(Case test, std::function<void(CaseResult)> deliver) {
  return std::make_unique<CaseTask>(std::move(test), std::move(deliver));
}

bool agrees(const Answer& expected, const Answer& given) {
  if (expected.key == "error") return given.text.find(expected.text) != std::string::npos;
  if (!expected.range && !given.range) return expected.text == given.text;
  const auto ends = [](const Answer& answer) {
    const double number = std::isdigit(answer.text.front()) != 0 ? std::stod(answer.text) : NAN;
    return answer.range.value_or(std::pair(number, number));
  };
  const double wanted = ends(expected).first;
  const auto [low, high] = ends(given);
  return std::abs(low - wanted) <= tolerance * wanted &&
         std::abs(high - wanted) <= tolerance * wanted;
}

}  // namespace settle
