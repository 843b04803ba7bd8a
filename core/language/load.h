// From text to a checked Protocol.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/language/protocol.h"

namespace settle {

// Finds what `import NAME` or `import "path.stab"` asks for. `request` is NAME or the path.
using FindSource =
    std::function<std::optional<Source>(const Source& importer, const std::string& request)>;

// What the command line changes in a protocol.
struct Amendments {
  std::map<std::string, std::string> parameters;  // name to expression
  std::vector<Source> declarations;               // read as if in a file that imports the protocol
  // The sources come from a saved report. It must still open, so the check for rounded
  // probabilities is skipped.
  bool saved = false;
  // That report has the first semantics. Each word whose meaning has changed since is replaced by
  // the one that has its old meaning. The value is its daemon, on which one of them depends.
  std::optional<DaemonKind> migrate_under;
};

// Throws Error at the first mistake in the text.
std::shared_ptr<const Protocol> load_protocol(const Source& main, const FindSource& find = {},
                                              const Amendments& amendments = {});

}  // namespace settle
