#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/base/wording.h"
#include "core/language/limits.h"
#include "core/language/load.h"
#include "tools/formats/json/write_report.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

ErrorList lint_file(const std::string& file, const Options& options) {
  try {
    const Source source =
        file == "-"
            ? Source{name_of_file(file), plain_text(read_whole(file, language_limits::file_bytes))}
            : find_protocol(file, options.folder);
    return find_errors(source, find_imports(), {options.parameters, {}});
  } catch (const Error& error) {
    return {{error}};
  }
}

// An error in a module that several of the files import is listed once.
ErrorList lint_files(const Options& options) {
  ErrorList all;
  std::set<std::string> listed;
  for (const std::string& file : options.operands) {
    const ErrorList found = lint_file(file, options);
    all.complete = all.complete && found.complete;
    for (const Error& error : found.errors) {
      if (listed.insert(draw(error)).second) all.errors.push_back(error);
    }
  }
  return all;
}

int run_lint(const Options& options, Context& context) {
  ErrorList found;
  run_with_watchdog(context, [&] {
    const Context::Scope scope(context);
    found = lint_files(options);
  });
  const char* rest = found.complete ? "" : " Some of the text is not checked yet.";
  if (options.json) {
    Json json = errors_json(found.errors);
    json["complete"] = found.complete;
    print(json_line(json));
  } else if (found.errors.empty()) {
    print(fmt::format("No errors.{}\n", rest));
  } else {
    for (const Error& error : found.errors) print_note(draw(error, note_style()));
    print_note(fmt::format("{}.{}\n", counted(found.errors.size(), "error"), rest));
  }
  return !found.errors.empty() ? exit_error : found.complete ? exit_holds : exit_unknown;
}

}  // namespace

Command lint_command() {
  const std::vector<Flag> protocol = protocol_flags().flags;
  return {"lint",
          "FILE... [options]",
          "list all the errors of a protocol or a module, without a graph",
          {{"Input",
            {operand_flag("FILE", "a .stab file, a bundled name, or - for standard input",
                          Flag::Use::one_or_more),
             *std::ranges::find(protocol, "--param", &Flag::long_name)}},
           {"Output", {switch_flag("--json", "print JSON in place of text", &Options::json)}},
           {"Resources", {memory_flag(), timeout_flag()}}},
          {"settle lint dijkstra", "settle show matching | settle lint - --json"},
          run_lint};
}

}  // namespace settle
