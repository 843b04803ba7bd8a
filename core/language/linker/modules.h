// Finds, reads and orders the files of a protocol.
#pragma once

#include <map>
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

// Throws the Error for a part of a condition that is neither a parameter nor a constant.
[[noreturn]] void refuse_condition(const Expr& part);

Modules load_modules(const Source& main, const FindSource& find, const Amendments& amendments,
                     ErrorLog& log);

}  // namespace settle
