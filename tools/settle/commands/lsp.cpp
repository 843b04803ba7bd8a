#include "tools/settle/commands/commands.h"
#include "tools/settle/lsp/server.h"

namespace settle {
namespace {

// The protocol asks for the status 1 after an end without `shutdown`.
int run_lsp(const Options& /*options*/, Context& context) { return serve_editor(context) ? 0 : 1; }

}  // namespace

Command lsp_command() {
  return {"lsp",
          "[--stdio]",
          "serve an editor: errors while typing, hover, definitions and completion",
          {{"Transport",
            {{"--stdio", "", "standard input and output, which is the default and the only one",
              [](Options& /*options*/, const std::string& /*text*/) {}}}}},
          {"settle lsp --stdio"},
          run_lsp};
}

}  // namespace settle
