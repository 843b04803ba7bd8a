#include <algorithm>

#include "specs/bundle.h"
#include "tools/formats/paper/algorithm_box.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

int run_show(const Options& options, Context& /*context*/) {
  const std::string& name = options.operands.front();
  if (options.as_box) {
    Options asked = options;
    asked.protocol = name;
    print(algorithm_box(*prepare_job_template(asked).protocol));
    return exit_holds;
  }
  if (!options.parameters.empty()) throw Misuse("-p needs --latex", "the text is printed as it is");
  const BundledFile* file = find_bundled(name);
  if (file == nullptr) {
    throw Misuse("nothing bundled is called '" + name + "'",
                 is_file(name) ? "--latex prints a file as an algorithm box" : bundle_hint(name));
  }
  print(file->text);
  return exit_holds;
}

}  // namespace

Command show_command() {
  const FlagGroup protocol = protocol_flags();
  return {
      "show",
      "NAME [--latex]",
      "print the text of a bundled protocol or module, or any protocol as an algorithm box",
      {{"Input",
        {operand_flag("NAME", "a name from 'settle list', or with --latex also a .stab file"),
         *std::ranges::find(protocol.flags, "--param", &Flag::long_name)}},
       {"Output",
        {switch_flag("--latex", "print the variables, macros and rules as a paper's algorithm box",
                     &Options::as_box)}}},
      {"settle show dijkstra > mine.stab", "settle show mine.stab --latex > box.tex"},
      run_show};
}

}  // namespace settle
