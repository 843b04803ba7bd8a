#include "specs/bundle.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

int run_show(const Options& options, Context& /*context*/) {
  const std::string& name = options.operands.front();
  const BundledFile* file = find_bundled(name);
  if (file == nullptr) throw Misuse("nothing bundled is called '" + name + "'", bundle_hint(name));
  print(file->text);
  return exit_holds;
}

}  // namespace

Command show_command() {
  return {"show",
          "NAME",
          "print the text of a bundled protocol or module",
          {{"Input", {operand_flag("NAME", "a name from 'settle list'")}}},
          {"settle show dijkstra > mine.stab"},
          run_show};
}

}  // namespace settle
