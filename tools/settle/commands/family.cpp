#include "tools/settle/commands/family.h"

#include <algorithm>

#include "tools/formats/study/sweep_page.h"
#include "tools/formats/study/write_conjectures.h"
#include "tools/formats/study/write_plots.h"
#include "tools/formats/study/write_summary.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/sweep/command_line.h"
#include "tools/settle/sweep/sweep.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/limits.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

Flag all_flag(const char* name, const char* help, bool Options::* field) {
  return {name, "all", help, [=](Options& options, const std::string& text) {
            if (text != "all") refuse_name("choice", text, {"all"});
            options.*field = true;
          }};
}

void set_grouping(Options& options, const std::string& text) {
  const std::vector<std::string> known(grouping_names.begin(), grouping_names.end());
  options.grouping.clear();
  for (const std::string& name : split_outside_brackets(text)) {
    const auto key = static_cast<Grouping>(find_name(known, "choice", name));
    if (std::ranges::count(options.grouping, key) == 0) options.grouping.push_back(key);
  }
}

}  // namespace

FlagGroup protocol_range_flags() {
  FlagGroup group = protocol_flags();
  group.title += " (with --graphs, a VALUE may be a range such as n-2..n+1, or a list with commas)";
  return group;
}

FlagGroup family_flags(bool or_graph) {
  FlagGroup group{
      "Networks",
      {text_flag("--graphs", "FAMILY",
                 "connected:2..5, trees:2..7, ring:3..8, ring:10..100/10 and the like, a file of "
                 "graph6 lines, or - for standard input",
                 &Options::graphs),
       text_flag("--ids", "all|LIST", "every order of the ids, these, or random", &Options::ids),
       text_flag("--root", "all|NODE", "every root, this one, or random", &Options::root),
       all_flag("--ports", "every numbering of the ports", &Options::all_ports),
       all_flag("--orientation", "both directions of a ring or path", &Options::all_orientations),
       all_flag("--numbering", "every way to give the nodes indices", &Options::all_numberings)}};
  if (or_graph) {
    group.title += " (all needs --graphs)";
    group.flags.insert(group.flags.begin(), network_flags().flags.front());
  }
  group.flags.front().use = or_graph ? Flag::Use::optional : Flag::Use::required;
  return group;
}

FlagGroup table_flags() {
  return {"The table of a family",
          {{"--group-by", "n|diameter|degree",
            "what its rows go by, or several with commas; it then names the graph with each worst "
            "case",
            set_grouping},
           output_flag("--csv", "write it as CSV", &Options::csv),
           output_flag("--latex", "write it as a LaTeX tabular", &Options::latex),
           output_flag("--pgfplots", "plot its worst cases, for LaTeX's pgfplots",
                       &Options::pgfplots)}};
}

FlagGroup journal_flags() {
  return {"The run of a family",
          {text_flag("--journal", "FILE|none",
                     "keep the results here, and reuse them; by default they are kept in "
                     "~/.cache/settle until the run is complete",
                     &Options::journal),
           {"--instance-timeout", "SECONDS", "then give up one instance, and go on with the next",
            [](Options& o, const std::string& text) { o.instance_timeout = read_seconds(text); }}}};
}

int run_sweep(const Options& options, Context& context) {
  const auto start = Context::Clock::now();
  const CommandFor command = [&](const NotableInstance& one) { return command_for(options, one); };
  SweepPage page;
  Conjectures conjectures;
  const auto add = [&](const StudyInstance& instance, const InstanceResult& result) {
    if (!options.html.empty()) page.add(instance, result);
    if (options.fit) conjectures.add(instance, result);
  };
  return sweep(options, context, add, [&](const Summary& summary) {
    const Style style = options.json ? note_style() : output_style();
    const auto tell = [&](const std::string& words) {
      options.json ? print_note(words) : print(words);
    };
    tell(summary_text(summary, options, command, seconds_since(start), style));
    if (!options.csv.empty()) replace_file(options.csv, summary_csv(summary, options));
    if (!options.latex.empty()) replace_file(options.latex, summary_latex(summary, options));
    if (!options.html.empty()) replace_file(options.html, page.page(summary, options, command));
    if (!options.pgfplots.empty()) replace_file(options.pgfplots, sweep_pgfplots(summary, options));
    if (options.fit) {
      const std::vector<Conjecture> found = conjectures.of(summary, find_imports());
      tell(conjectures_text(found, style));
      if (options.json) print(conjectures_line(found));
    }
    return exit_status(summary.conclusion);
  });
}

}  // namespace settle
