#include "tools/settle/sweep/sweep.h"

#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/sweep/cluster.h"
#include "tools/settle/sweep/sweep_page.h"
#include "tools/settle/sweep/write_summary.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/limits.h"

namespace settle {
namespace {

int sweep_and_report(const Options& options, MpiLink* link, const Context& context) {
  const auto start = Context::Clock::now();
  SweepPage sweep_page;
  const auto report_summary = [&](const Summary& summary) {
    if (options.json) {
      print_note(summary_text(summary, options, seconds_since(start), note_style()));
    } else {
      print(summary_text(summary, options, seconds_since(start), output_style()));
    }
    if (!options.csv.empty()) replace_file(options.csv, summary_csv(summary, options));
    if (!options.latex.empty()) replace_file(options.latex, summary_latex(summary, options));
    if (!options.html.empty()) replace_file(options.html, sweep_page.page(summary, options));
    return summary.status;
  };
  SweepInputs inputs{.link = link, .attended = true, .on_overrun = report_summary};
  if (options.json || !options.html.empty()) {
    inputs.on_report = [&](const Json& report) {
      if (options.json) ProgressLine::print_above(json_line(report));
      if (!options.html.empty()) sweep_page.add(Field(report, "$"));
    };
  }
  return report_summary(sweep(options, inputs, context));
}

int run_sweep(const Options& options, Context& context) {
  const std::unique_ptr<MpiLink> link = join_cluster();
  if (!link) return sweep_and_report(options, nullptr, context);
  const Context rank(context, share_of_rank(*link, options, context));
  int status = exit_holds;
  if (link->rank() > 0) {
    work_for_rank_0(*link, options, rank);
  } else {
    status = sweep_and_report(options, link.get(), rank);
  }
  link->finish();
  return status;
}

Flag all_flag(const char* name, const char* help, bool Options::* field) {
  return {name, "all", help, [=](Options& options, const std::string& text) {
            if (text != "all") refuse_name("choice", text, {"all"});
            options.*field = true;
          }};
}

FlagGroup family_flags() {
  Flag graphs = text_flag("--graphs", "FAMILY",
                          "connected:2..5, trees:2..7, ring:3..8 and the like, a file of graph6 "
                          "lines, or - for standard input",
                          &Options::graphs);
  graphs.use = Flag::Use::required;
  return {
      "Networks",
      {graphs,
       text_flag("--ids", "all|LIST", "every order of the ids, these, or random", &Options::ids),
       text_flag("--root", "all|NODE", "every root, this one, or random", &Options::root),
       all_flag("--ports", "every numbering of the ports", &Options::all_ports),
       all_flag("--orientation", "both directions of a ring or path", &Options::all_orientations),
       all_flag("--numbering", "every way to give the nodes indices", &Options::all_numberings)}};
}

}  // namespace

Command sweep_command() {
  FlagGroup protocol = protocol_flags();
  protocol.title += " (a VALUE may be a range such as n-2..n+1, or a list with commas)";
  FlagGroup resources = resource_flags();
  resources.flags.push_back(
      {"--instance-timeout", "SECONDS", "then give up one instance, and go on with the next",
       [](Options& o, const std::string& text) { o.instance_timeout = read_seconds(text); }});
  return {"sweep",
          "PROTOCOL --graphs FAMILY [options]",
          "check a protocol on many networks and parameter values",
          {protocol,
           family_flags(),
           daemon_flags(),
           question_flags(),
           chance_flags(),
           {"Output",
            {switch_flag("--json", "print a report on each line, and the summary on standard error",
                         &Options::json),
             choice_flag(
                 "--group-by", "n|diameter|degree",
                 "what the rows of the table go by; it then names the graph with each worst case",
                 [](Options& o, int i) { o.grouping = static_cast<Grouping>(i); }),
             output_flag("--csv", "write the table as CSV", &Options::csv),
             output_flag("--latex", "write it as a LaTeX tabular", &Options::latex),
             output_flag("--html", "write a page with a gallery of the graphs, and plots",
                         &Options::html),
             text_flag("--journal", "FILE|none",
                       "keep the results here, and reuse them; by default they are kept in "
                       "~/.cache/settle until the sweep is complete",
                       &Options::journal)}},
           resources,
           engine_flags()},
          {"settle sweep matching --graphs connected:2..5 --measure moves",
           "settle sweep dijkstra --graphs ring:4..6 -p K=n-2..n+1 --daemon central",
           "nauty-geng -c 4 | settle sweep lra --graphs - --ids all --journal lra.journal"},
          run_sweep,
          true};
}

}  // namespace settle
