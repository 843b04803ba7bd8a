// The result of parsing one file. Its trees already have their final shape and their locals are
// resolved. Every other name is a Reference to a node that the linker fills in.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/language/error_log.h"
#include "core/language/protocol.h"

namespace settle {

// The innermost of the locals that are in scope.
struct Local {
  std::string name;  // empty for an entry of the frame that the text cannot name
  int position = 0;
  std::shared_ptr<const Local> outer;
};
using Locals = std::shared_ptr<const Local>;

// The position of the innermost local of that name.
std::optional<int> find_local(const Locals& locals, std::string_view name);

struct Reference : Named {
  // A label gives its name to a field of a tuple, and has nothing to be filled in.
  enum class Use { value, call, field, statement, full, label };

  Use use = Use::value;
  std::shared_ptr<Expr> node;     // of kind `call`, with the arguments or the field's process
  std::shared_ptr<Expr> indexed;  // the `item` around the node, if `[` follows it
  Locals locals;
  std::shared_ptr<Expr> range;  // the range that ends in the node, after `..`
};

struct Legitimacy : Named {
  ExprPtr condition;
  bool almost_surely = false;
};

// What a ghost's first value adds to `initial`. See ExprKind::starts_at and ExprKind::must_fit.
struct FirstValue {
  ExprPtr starts_at;
  ExprPtr must_fit;
};

struct Declaration {
  std::variant<Enum, Parameter, Variable, Definition, Procedure, Action, Claim, Measure, Legitimacy>
      what;
  bool overrides = false;
  bool is_private = false;
  bool keeps_text = false;  // `override query NAME` alone: it changes only the kind of a claim
  bool numbered = false;    // an action with a priority
  std::optional<FirstValue> first_value;
  std::vector<Named> constants;  // of an enum
  std::vector<Reference> references;

  const Named& named() const {
    return *std::visit([](const Named& base) { return &base; }, what);
  }
};

struct Import : Named {
  std::string alias;
  ExprPtr condition;  // may be empty
};

struct Need : Named {
  int arity = 0;
};

struct Composition {
  enum class Kind { fair, hierarchical, crossover };

  Kind kind = Kind::fair;
  Span span;
  Named first;
  Named second;
  ExprPtr condition;  // may be empty
};

struct ParsedFile : Named {
  std::shared_ptr<const Source> source;
  bool is_module = false;
  std::vector<Import> imports;
  std::vector<Need> needs;
  std::vector<Composition> compositions;
  std::vector<std::pair<Topology, Span>> topologies;
  std::optional<Daemon> daemon;
  std::optional<Faults> faults;
  std::vector<Requirement> requirements;
  std::vector<ExprPtr> initial;
  std::vector<Declaration> declarations;
  std::vector<Reference> references;  // those outside `declarations`
};

struct ParsedExpression {
  ExprPtr expr;
  std::vector<Reference> references;
};

// The text of a flag has no header, which is the line that names a file.
ParsedFile parse_file(const Source& source, ErrorLog& log, bool has_header = true);

// Throws Error. Its messages call the text `what`. If it `binds_p`, that is its one local.
ParsedExpression parse_expression(const Source& source, std::string_view what,
                                  bool binds_p = false);

}  // namespace settle
