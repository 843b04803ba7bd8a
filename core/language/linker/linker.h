// A protocol while it is being linked, and the steps that link it, in their order.
#pragma once

#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "core/language/load.h"
#include "core/language/parser/parsed.h"

namespace settle {

struct Module {
  ParsedFile file;                    // without the compositions whose condition is false
  Span imported_at;                   // the first import of it
  std::set<int> sees;                 // itself and all that it imports, directly or not
  std::map<std::string, int> layers;  // what the names in a `compose` can stand for
};

struct Modules {
  std::vector<Module> all;  // each after those that it imports
  int main = 0;
  std::vector<std::shared_ptr<const Source>> sources;  // as in Protocol
  std::map<std::string, std::map<std::string, std::string>> imports;
  std::map<std::string, ParsedExpression> given;       // the parameters from the command line
  std::vector<ExprPtr> conditions;                     // of imports and compositions
  std::map<std::string, ExprPtr> deciding_parameters;  // those that the conditions read
  std::vector<const Expr*> assumed_constants;  // names in the conditions, taken for enum constants
};

// What a name in an expression or a call stands for.
struct Symbol {
  ExprKind kind = ExprKind::call;  // of its uses
  int index = 0;                   // in the protocol's list of its kind; for a constant, its enum's
  int ordinal = 0;                 // of a constant
  int arity = 0;
  int module = 0;  // where it was first declared
  Span span;
};

// A namespace. A private name has the number of its module, and the others have `everywhere`.
inline constexpr int everywhere = -1;
using Symbols = std::map<std::pair<std::string, int>, Symbol>;

// An action with where it comes from, until the compositions are done.
struct SourcedAction {
  Action action;
  std::set<int> modules;
  std::vector<std::string> names;  // of the declared actions that it performs
  bool numbered = false;
};

struct LinkState {
  Protocol protocol;
  Symbols values;
  Symbols fields;
  Symbols procedures;
  std::vector<SourcedAction> rules;
  // For the name of each declared action, the actions of the protocol that perform it.
  std::map<std::string, std::vector<int>> performers;
  std::vector<std::pair<int, const std::vector<Reference>*>> references;  // with their module
  std::deque<std::vector<Reference>> added_references;  // those that are in no module
  std::map<int, ExprPtr> replaced_defaults;  // of the parameters that the command line gives
  // Each `E.name` where some tuple has a field of that name. Only the type of E says what it reads.
  std::vector<std::shared_ptr<Expr>> maybe_tuple_fields;
};

// The keys of a map, as did_you_mean takes them.
template <typename Value>
std::vector<std::string> names_in(const std::map<std::string, Value>& map) {
  const auto names = std::views::keys(map);
  return {names.begin(), names.end()};
}

// Throws the Error for a part of a condition that is neither a parameter nor a constant.
[[noreturn]] void refuse_condition(const Expr& part);

// Finds, reads and orders the files of a protocol.
Modules load_modules(const Source& main, const FindSource& find, const Amendments& amendments,
                     ErrorLog& log);

// A lemma, or a definition that only lemmas use, gives way to another file's declaration of its
// name. It then has that name only in the modules that import it and not the other one.
struct Displaced {
  int module = 0;
  std::set<int> seen_in;
};
// The overrides of such a declaration have the same entry.
std::map<const Declaration*, Displaced> find_displaced(const Modules& modules);

// Gathers the declarations of all modules, less those that are overridden. The result points into
// `modules`.
LinkState merge_modules(const Modules& modules, ErrorLog& log);

// Rewrites each `compose` into plain actions, gives them to the protocol, and checks the use of
// priorities.
void compose_layers(const Modules& modules, LinkState& state, ErrorLog& log);

// Fills in every reference.
void resolve_names(const Modules& modules, LinkState& state, ErrorLog& log);
// The last part of that: it links each call, and checks the target of each assignment.
void finish_statements(Protocol& protocol, ErrorLog& log);

}  // namespace settle
