#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checker/sampling/sample.h"
#include "checker/sampling/simulation.h"
#include "core/base/supervision.h"
#include "core/language/load.h"
#include "core/semantics/actions.h"
#include "tools/formats/json/write_report.h"
#include "tools/formats/report/text_report.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/job/pictures.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/job/scenario.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

constexpr std::size_t usual_steps = 30;
constexpr std::size_t steps_until = 10'000;
constexpr std::size_t max_values = 10'000'000;  // in all the states of an execution

// A predicate whose truth is shown for each state.
struct Condition {
  std::string text;
  ExprPtr expr;
};

struct Setup {
  Job job;
  std::vector<Condition> conditions;
  std::optional<std::size_t> until;  // its place among them
};

Setup prepare(const Options& given, const Context& context) {
  Options options = given;
  options.eval.clear();
  std::vector<std::string> texts;
  for (const std::string& text : given.eval)
    (is_bare_expression(text) ? texts : options.eval).push_back(text);
  for (const std::string& text : texts) options.conditions.push_back({"--eval", text});
  if (!given.until.empty())
    options.conditions.push_back({"--until", texts.emplace_back(given.until)});

  const LargeNetworks large;
  Setup setup{prepare_job(prepare_job_template(options), options, context)};
  const Protocol& protocol = setup.job.instance.protocol();
  if (!setup.job.queries_count)
    std::erase_if(setup.job.request.claims, [&](int i) { return !protocol.claims[i].lemma; });
  if (protocol.legitimate) setup.conditions.push_back({"legitimate", protocol.legitimate});
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const ExprPtr& expr = protocol.expressions[i].expr;
    if (texts[i] != "legitimate") setup.conditions.push_back({texts[i], expr});
    if (!given.until.empty())
      setup.until = texts[i] == "legitimate" ? 0 : setup.conditions.size() - 1;
  }
  // A run of `sample` ends at its measure's target, unless its length is given.
  for (const int measure : std::exchange(setup.job.request.measures, {})) {
    if (given.steps) break;
    const std::string& name = protocol.measures[measure].name;
    const ExprPtr& target = protocol.measures[measure].target;
    const bool is_legitimate =
        target->kind == ExprKind::legitimate || target == protocol.legitimate;
    if (!is_legitimate) setup.conditions.push_back({"the target of " + name, target});
    setup.until = is_legitimate ? 0 : setup.conditions.size() - 1;
  }
  return setup;
}

std::size_t most_steps_with_all_states(const Instance& instance) {
  return max_values / (instance.cells().size() + 1);
}

Scenario scenario_of(const Setup& setup, const Options& options) {
  const Instance& instance = setup.job.instance;
  const int size = instance.network().size();
  Scenario scenario{options.seed, read_start(instance, options.start),
                    read_script(instance, options.script), usual_steps};
  if (setup.until) scenario.until = setup.conditions[*setup.until].expr;
  const bool all_states =
      wants_export(options) || needs_all_states(instance, setup.job.request, scenario);
  if (all_states && size > Network::max_size) {
    throw Misuse(fmt::format("a script, a claim or a picture takes a network of at most {} nodes",
                             Network::max_size));
  }
  const std::size_t most = all_states ? most_steps_with_all_states(instance) : Walk::max_moves;
  if (!scenario.script.empty()) scenario.steps = scenario.script.size();
  if (setup.until) scenario.steps = std::min(std::max(steps_until, std::size_t{10} * size), most);
  if (options.run) {
    scenario.steps = most;
    scenario.moves = options.max_moves.value_or(usual_max_moves(size));
  }
  scenario.steps = options.steps.value_or(scenario.steps);
  if (scenario.steps > most) {
    throw Misuse(
        fmt::format("an execution of this instance is limited to {}", counted(most, "step")));
  }
  return scenario;
}

// What the report says of the execution, beyond the claims. It is evaluated before anything is
// printed, since a condition or a guard can take any time.
struct Observations {
  std::vector<std::vector<bool>> truths;  // of each condition, in each state
  bool ended = false;                     // nothing is enabled in the last state
  std::optional<bool> reached_until;      // the condition of --until holds there
};

Observations observe(const Setup& setup, const Scenario& scenario, const SimulationResult& result) {
  const Job& job = setup.job;
  Observations seen;
  for (const Condition& condition : setup.conditions)
    seen.truths.push_back(
        truths_along(job.instance, job.request.daemon, scenario, result, condition.expr));
  seen.ended =
      !result.report.stopped && enabled_moves(job.instance, result.walk.path.last, true).empty();
  if (setup.until) seen.reached_until = seen.truths[*setup.until].back();
  return seen;
}

// Such as "true in states 0, 4 to 7".
std::string describe_truths(const std::vector<bool>& truth) {
  const auto count = std::count(truth.begin(), truth.end(), true);
  if (count == 0 || count == std::ssize(truth))
    return count == 0 ? "false throughout" : "true throughout";
  std::vector<std::string> stretches;
  for (std::size_t state = 0; state < truth.size(); ++state) {
    if (!truth[state]) continue;
    Supervision::tick(4);
    const std::size_t first = state;
    while (state + 1 < truth.size() && truth[state + 1]) ++state;
    stretches.push_back(first == state ? std::to_string(first)
                                       : fmt::format("{} to {}", first, state));
  }
  return fmt::format("true in state{} {}", count == 1 ? "" : "s", joined(stretches));
}

std::string simulation_text(const Setup& setup, const Report& report, const Walk& walk,
                            const Observations& seen, const Options& options) {
  const Job& job = setup.job;
  const DeltaPath& execution = walk.path;
  const Style style = output_style();
  constexpr std::size_t longest = 200;
  // A walk has its rounds. To find them otherwise takes as long as the execution did, which a
  // stopped run cannot afford.
  const bool rounds = !report.execution || !report.stopped || execution.steps.size() <= longest;
  const TraceView view{.layout = {style, options.full}, .longest = longest, .rounds = rounds};
  std::string text = text_heading(job, report, style) +
                     (report.execution ? text_trace(job.instance, *report.execution, view)
                                       : text_trace(job.instance, execution, view));
  std::vector<Row> rows;
  for (std::size_t i = 0; i < seen.truths.size(); ++i) {
    rows.push_back({setup.conditions[i].text, describe_truths(seen.truths[i])});
  }
  for (const ClaimResult& result : report.claims) {
    rows.push_back({job.instance.protocol().claims[result.claim].name,
                    text_verdict(result.verdict, style) + ": " + result.explanation});
  }
  if (!rows.empty()) text += "\n" + table(rows, "  ");
  const std::string steps = counted(execution.steps.size(), "step");
  if (!walk.start_is_uniform) {
    text +=
        "\n" +
        style(
            Ink::doubt,
            "The start is not uniform: too few configurations meet `initial` to draw them evenly.");
  }
  if (seen.reached_until.has_value() && !*seen.reached_until) {
    text +=
        fmt::format("\n{}", style(Ink::doubt, fmt::format("The condition `{}` was not reached.",
                                                          setup.conditions[*setup.until].text)));
  }
  if (report.stopped)
    return text + fmt::format("\nStopped after {}: {}.\n", steps, report.stopped->what());
  return text + fmt::format("\nAfter {} with the seed {}, {}.\n", steps, options.seed,
                            seen.ended ? "nothing is enabled" : "the execution could go on");
}

// What a picture needs beside the heading, to give the same execution again.
std::vector<Row> simulation_facts(const Setup& setup, const Observations& seen,
                                  const Options& options) {
  std::vector<Row> rows{{"seed", std::to_string(options.seed)},
                        {"run", options.run ? std::to_string(*options.run) : ""},
                        {"start", options.start},
                        {"script", options.script},
                        {"until", options.until}};
  std::erase_if(rows, [](const Row& row) { return row[1].empty(); });
  for (std::size_t i = 0; i < seen.truths.size(); ++i)
    rows.push_back({setup.conditions[i].text, describe_truths(seen.truths[i])});
  return rows;
}

Json simulation_json(const Setup& setup, const Report& report, const Walk& walk,
                     const Observations& seen) {
  Json json = report_json(setup.job, report);
  if (!report.execution) json["long_trace"] = delta_path_json(setup.job.instance, walk.path);
  json["uniform_start"] = walk.start_is_uniform;
  Json& conditions = json["conditions"] = Json::object();
  for (std::size_t i = 0; i < seen.truths.size(); ++i) {
    conditions[setup.conditions[i].text] = packed_array(
        seen.truths[i].size(), [&](std::size_t state) { return Json(seen.truths[i][state]); });
  }
  if (seen.reached_until.has_value())
    json["until"] = {{"condition", setup.conditions[*setup.until].text},
                     {"reached", *seen.reached_until}};
  return json;
}

// The report has the execution only if that was played on the model. Otherwise its states are made
// from the walk, where an output needs them.
int present_simulation(const Setup& setup, Report whole, const Walk& walk, const Observations& seen,
                       const Options& options, const Context& context) {
  const Instance& instance = setup.job.instance;
  const bool is_in_report = whole.execution.has_value();
  const bool json_has_states = instance.network().size() <= Network::max_size &&
                               walk.path.steps.size() <= most_steps_with_all_states(instance);
  const auto with_states = [&](Report report) {
    report.execution = Trace{walk.path.with_all_states()};
    return report;
  };
  const Presentation usual = presentation_of(setup.job, options);
  Presentation presentation = usual;
  if (!is_in_report) presentation.own_steps = walk.path.steps.size();
  presentation.draft = [&](const Report& report, bool is_bare) {
    if (is_in_report ? !report.execution : is_bare) return usual.draft(report, is_bare);
    if (!options.json) return text_printout(simulation_text(setup, report, walk, seen, options));
    if (is_in_report || !json_has_states)
      return json_printout(simulation_json(setup, report, walk, seen));
    return json_printout(simulation_json(setup, with_states(report), walk, seen));
  };
  presentation.export_picture = [&](const Report& report, bool is_bare, const Options& one) {
    const std::vector<Row> facts = simulation_facts(setup, seen, options);
    if (is_in_report || is_bare) return export_report(setup.job, report, one, facts);
    export_report(setup.job, with_states(report), one, facts);
  };
  return present(presentation, std::move(whole), options, context);
}

int run_simulate(const Options& options, Context& context) {
  SetOnce<Setup> setup;
  SetOnce<SimulationResult> result;
  Observations seen;
  const auto work = [&] {
    const Setup& prepared = setup.set(prepare(options, context));
    const Job& job = prepared.job;
    const Scenario scenario = scenario_of(prepared, options);
    seen = observe(prepared, scenario,
                   result.set(run_simulation(job.instance, job.request, scenario, context)));
  };
  const auto stopped = run_until_stopped(context, work, [&](const Unfinished& stop) -> int {
    const Setup* prepared = setup.get();
    if (prepared == nullptr) return present_without_instance(nullptr, stop, options);
    if (result.get() == nullptr) {
      return present(presentation_of(prepared->job, options),
                     report_so_far(prepared->job, context, stop), options, context);
    }
    Report so_far = result.get()->report;
    so_far.stopped = stop;
    return present_simulation(*prepared, std::move(so_far), result.get()->walk, {}, options,
                              context);
  });
  if (stopped) return *stopped;
  auto& finished = result.unwatched();
  return present_simulation(*setup.get(), std::move(finished.report), finished.walk, seen, options,
                            context);
}

FlagGroup execution_flags() {
  return {"Execution",
          {text_flag("--start", "VALUES",
                     "fix values of the first configuration, as in 'x=3,1,_,0; y=true'",
                     &Options::start),
           text_flag("--script", "STEPS",
                     "who moves in each step, as in '0; 1,2:Copy; 3:Propose(mate=0)'",
                     &Options::script),
           {"--steps", "N", "at most so many; by default the script's, or else 30",
            [](Options& o, const std::string& text) {
              o.steps = read_integer(text, 0, Walk::max_moves);
            }},
           text_flag("--until", "COND", "take random steps until COND holds", &Options::until)}};
}

}  // namespace

Command simulate_command() {
  FlagGroup questions = question_flags();
  questions.title = "Questions on this one execution (by default none)";
  std::erase_if(questions.flags, [](const Flag& flag) { return flag.names == "--measure"; });
  std::ranges::find(questions.flags, "--eval", &Flag::names)->help =
      "try this claim, or show where this condition holds (repeatable)";
  return {"simulate",
          "PROTOCOL --graph GRAPH [options]",
          "show one execution, random or scripted",
          {protocol_flags(), network_flags(), daemon_flags(), execution_flags(), questions,
           report_flags(), export_flags(), resource_flags()},
          {"settle simulate dijkstra --graph ring:5 --seed 7 --until legitimate",
           "settle simulate dijkstra --graph ring:4 --start x=0,2,1,0 --script '0; 3; 1,2' --tikz "
           "figure.tex",
           "settle simulate matching --graph star:4 --initial 'root.mate == none' --eval "
           "'Married(root)'"},
          run_simulate};
}

}  // namespace settle
