#include "specs/bundle.h"
#include "tools/formats/text/words.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

int run_list(const Options& /*options*/, Context& /*context*/) {
  std::vector<Row> protocols;
  std::vector<Row> modules;
  for (const BundledFile& file : bundled_files()) {
    (file.is_module() ? modules : protocols).push_back({std::string(file.name), file.summary()});
  }
  print("Protocols, for 'settle check NAME':\n" + table(protocols, "  "));
  if (!modules.empty()) print("\nModules, for 'import NAME':\n" + table(modules, "  "));
  return exit_holds;
}

}  // namespace

Command list_command() {
  return {"list", "", "list the bundled protocols and modules", {}, {"settle list"}, run_list};
}

}  // namespace settle
