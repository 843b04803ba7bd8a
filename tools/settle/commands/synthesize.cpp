#include <mutex>
#include <nlohmann/json.hpp>

#include "tools/formats/study/write_synthesis.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/commands/family.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/limits.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

int present_synthesis(const SynthesisReport& report, const SynthesisSpec& spec,
                      const Options& options, Context::Clock::time_point start) {
  print(options.json ? json_line(synthesis_json(report, spec))
                     : synthesis_text(report, spec, seconds_since(start), output_style()));
  if (!report.solutions.empty() && !options.output.empty())
    replace_file(options.output, report.solutions.front().text);
  if (report.stopped && (report.solutions.empty() || options.all))
    return exit_status(conclusion_of(*report.stopped));
  return exit_status(report.solutions.empty() ? Conclusion::fails : Conclusion::holds);
}

int run_synthesize(const Options& options, Context& context) {
  const auto start = Context::Clock::now();
  SynthesisSpec spec{options, options.least};
  if (options.all) spec.most_listed = options.list_limit;
  std::mutex mutex;  // the progress line and the watchdog read the report at any time
  SynthesisReport report{.protocol = options.protocol};
  const auto publish = [&](const SynthesisReport& so_far) {
    const std::scoped_lock lock(mutex);
    report = so_far;
  };
  const auto work = [&] {
    const ProgressLine line([&] {
      const std::scoped_lock lock(mutex);
      return synthesis_progress(report, spec);
    });
    publish(synthesize(spec, find_protocol(options.protocol, options.folder), find_imports(),
                       context, publish));
  };
  const auto stopped = run_until_stopped(context, work, [&](const Unfinished& stop) {
    const std::scoped_lock lock(mutex);
    report.stopped = stop;
    return present_synthesis(report, spec, options, start);
  });
  return stopped ? *stopped : present_synthesis(report, spec, options, start);
}

FlagGroup goal_flags() {
  constexpr std::int64_t most_listed = 100'000;
  FlagGroup group = question_flags();
  group.title = "What must hold (by default every property)";
  std::erase_if(group.flags, [](const Flag& flag) {
    return flag.names != "--property" && flag.names != "--eval";
  });
  group.flags.insert(
      group.flags.end(),
      {text_flag("--least", "NAME", "find the least value of this parameter that has a solution",
                 &Options::least),
       switch_flag("--all", "list the solutions, up to renaming of values", &Options::all),
       {"--list-limit", "N", "list no more than these (default 100)",
        [](Options& o, const std::string& text) {
          o.list_limit = read_integer(text, 1, most_listed);
        }}});
  return group;
}

}  // namespace

Command synthesize_command() {
  return {"synthesize",
          "PROTOCOL --graphs FAMILY [options]",
          "fill the holes of a protocol so that it is correct, or prove that nothing does",
          {protocol_range_flags(),
           family_flags(false),
           daemon_flags(),
           goal_flags(),
           {"Output",
            {switch_flag("--json", "print the report as JSON", &Options::json),
             output_flag("--output", "write the finished protocol", &Options::output)}},
           resource_flags()},
          {"settle synthesize token.stab --graphs ring:3..5 --output finished.stab",
           "settle synthesize token.stab --graphs ring:3..5 --least S"},
          run_synthesize};
}

}  // namespace settle
