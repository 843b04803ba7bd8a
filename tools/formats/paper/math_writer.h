// Expressions in the notation of a paper, for LaTeX's math mode.
//
// One operator of the language may have several signs, as `+` has for numbers and for sets, so the
// writer follows the types. It collects the definitions that the expressions use, and a note on
// each notation that a reader could not guess. `\kw` sets a keyword, and `\br` allows a line break,
// which is the more welcome the smaller its digit.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/language/checks/typer.h"
#include "core/language/precedence.h"
#include "core/language/source_words.h"
#include "tools/formats/paper/math_name.h"

namespace settle {

// The locals that are in scope.
struct MathFrame {
  std::vector<std::string> names;
  Typer::Frame types;
  bool is_exact = false;    // as in a probability, where a division does not round
  bool is_rounded = false;  // it is exact for a `floor` or a `ceil`, and so in abs, min and max too

  static MathFrame of_process(const std::string& name = "p") {
    return {{name}, {{Type::Kind::process}}};
  }
  MathFrame with(const std::string& name, const Type& type) const;
};

class MathWriter {
 public:
  // A definition or a named statement.
  struct Macro {
    enum class Kind { value, predicate, statement };

    Kind kind = Kind::value;
    int index = 0;  // in the protocol's list
    std::string name;
    std::string arguments;  // with their parentheses
    std::string body;
  };

  explicit MathWriter(const Protocol& protocol) : protocol_(protocol), typer_(protocol, log_) {}

  // It has parentheses if it binds more loosely than that level.
  std::string text(const Expr& expr, const MathFrame& frame, int least_level = 0);
  std::string domain(const TypeExpr& type, const MathFrame& frame, int least_level = 0);
  // The use of a macro, which is defined if it is new. `body` writes it in the frame of its
  // arguments.
  std::string use(Macro::Kind kind, int index, const Named& declared,
                  const std::vector<ExprPtr>& arguments, const MathFrame& frame,
                  const std::function<std::string(const MathFrame&)>& body);

  Type type_of(const Expr& expr, const MathFrame& frame);
  // The frame with a local that ranges over the set. It gets a name if `name` is empty.
  MathFrame bind(const std::string& name, const Expr& set, const MathFrame& frame);
  bool is_declared(std::string_view name, const MathFrame& frame) const;
  void note(const std::string& sentence);
  void note_order(const Type& type);  // how its values are compared

  SourceWords& words() { return words_; }
  const std::vector<Macro>& macros() const { return macros_; }
  const std::vector<std::string>& notes() const { return notes_; }
  bool has_written(ExprKind kind, int index) const { return written_.contains({kind, index}); }

 private:
  struct Piece {
    std::string text;
    int level = precedence::atom;
  };

  Piece piece(const Expr& expr, const MathFrame& frame);
  Piece connective(const Expr& expr, const MathFrame& frame);
  Piece comparison(const Expr& expr, const MathFrame& frame);
  Piece arithmetic(const Expr& expr, const MathFrame& frame);
  Piece quantified(const Expr& expr, const MathFrame& frame);
  std::string atom(const Expr& expr, const MathFrame& frame);
  std::string tuple(const Expr& expr, const MathFrame& frame);
  std::string or_else(const Expr& expr, std::size_t position, const MathFrame& frame);
  std::string rounded(const Expr& expr, const MathFrame& frame);
  std::string call(const Expr& expr, const MathFrame& frame);
  std::string built_in(const Expr& expr, const MathFrame& frame);
  std::string list(const std::vector<ExprPtr>& items, const MathFrame& frame);

  const Protocol& protocol_;
  ErrorLog log_;
  Typer typer_;
  SourceWords words_;
  std::vector<Macro> macros_;
  std::map<std::tuple<const Named*, Typer::Frame, bool>, std::string> macro_names_;
  std::set<std::string> taken_names_;  // of the macros, also of those that are being written
  std::vector<std::string> notes_;
  std::set<std::pair<ExprKind, int>> written_;  // the kind and the index of each node
};

}  // namespace settle
