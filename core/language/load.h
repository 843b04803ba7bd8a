// From text to a checked Protocol.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/protocol.h"

namespace settle {

// Finds what `import NAME` or `import "path.stab"` asks for. `request` is NAME or the path.
using FindSource =
    std::function<std::optional<Source>(const Source& importer, const std::string& request)>;

// How the name of a source begins if it is built into the program.
inline constexpr std::string_view bundle_prefix = "bundled:";
inline bool is_bundled(const Source& source) { return source.name.starts_with(bundle_prefix); }

// The text of an AddedExpression. It may have any type, unless it is a condition.
struct ExpressionSource {
  Source source;
  bool is_condition = false;
};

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
  std::vector<ExpressionSource> expressions;  // they see the names of the protocol
  bool allows_holes = false;
};

// Throws Error at the first mistake in the text.
std::shared_ptr<const Protocol> load_protocol(const Source& main, const FindSource& find = {},
                                              const Amendments& amendments = {});

inline constexpr std::size_t most_errors = 100;

struct ErrorList {
  std::vector<Error> errors;  // by file and place; the main file comes first
  bool complete = true;       // false if the search ended early, with some of the text unchecked
};

// The same load, which goes on after each mistake, up to most_errors. It also takes a module alone.
// It throws Unfinished only if that comes before the first error.
ErrorList find_errors(const Source& main, const FindSource& find,
                      const Amendments& amendments = {});

// Whether the text has the syntax of an expression, and not that of a claim.
bool is_bare_expression(const std::string& text);

}  // namespace settle
