// A protocol while it is being linked, and the steps that link it, in their order.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/language/linker/modules.h"

namespace settle {

// What a name in an expression or a call stands for.
struct Symbol {
  enum class Kind { parameter, enumeration, constant, definition, variable, procedure };

  Kind kind = Kind::definition;
  int index = 0;    // in the protocol's list of its kind; for a constant, its enum's
  int ordinal = 0;  // of a constant
  int module = 0;   // where it was first declared
  Span span;
};

// A namespace. A private name has the number of its module, and the others have `everywhere`.
inline constexpr int everywhere = -1;
using Symbols = std::map<std::pair<std::string, int>, Symbol>;

// Where an action comes from. It is kept beside the action through compositions.
struct Origin {
  std::set<int> modules;
  std::vector<std::string> names;  // of the declared actions that it performs
  bool numbered = false;
};

struct LinkState {
  Protocol protocol;
  Symbols values;
  Symbols fields;
  Symbols procedures;
  std::vector<Origin> origins;                                            // one for each action
  std::vector<std::pair<int, const std::vector<Reference>*>> references;  // with their module
  std::deque<std::vector<Reference>> added_references;  // those that are in no module
  std::map<int, ExprPtr> replaced_defaults;  // of the parameters that the command line gives
};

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

// Rewrites each `compose` into plain actions, and checks the use of priorities.
void compose_layers(const Modules& modules, LinkState& state, ErrorLog& log);

// Fills in every reference.
void resolve_names(const Modules& modules, LinkState& state, ErrorLog& log);
// The last part of that: it links each call, and checks the target of each assignment.
void finish_statements(Protocol& protocol, ErrorLog& log);

// Adds the measure `radius` to a checked protocol, if its faults give that a meaning.
void add_radius(Protocol& protocol);

}  // namespace settle
