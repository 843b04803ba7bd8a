// Infers the types of expressions and checks statements. A definition is typed once for each list
// of argument types that it is used with.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/language/checks/summaries.h"
#include "core/language/error_log.h"
#include "core/language/protocol.h"

namespace settle {

// The static type of a value. It tells kinds of values apart, not ranges: `none` has every type,
// and whether a value fits its variable is known only when it is assigned.
struct Type {
  // `open` is the type of none, of an element of {} or [], and of a recursive call at first.
  enum class Kind { open, boolean, integer, process, enumerator, set, list, tuple };

  Kind kind = Kind::open;
  int enumeration = 0;
  std::vector<Type> parts;         // the element of a set or list, or the items of a tuple
  std::vector<std::string> names;  // of a tuple's fields. One without names goes with any

  bool is(Kind other) const { return kind == other || kind == Kind::open; }
  Type element() const { return parts.empty() ? Type() : parts.front(); }
  bool has_process() const;
  int size() const;

  bool operator==(const Type&) const = default;
  std::strong_ordering operator<=>(const Type& other) const;
};

// The type that values of both have, if there is one.
std::optional<Type> common_type(const Type& a, const Type& b);

// Such as "an integer" or "a set of processes".
std::string describe(const Type& type, const Protocol& protocol, bool plural = false);

class Typer {
 public:
  using Frame = std::vector<Type>;

  using FieldPositions = std::map<const Expr*, int>;

  // With `positions`, the fields of tuples are not yet told from variables. Each `E.name` that
  // reads one is then entered there.
  Typer(const Protocol& protocol, ErrorLog& log, FieldPositions* positions = nullptr)
      : protocol_(protocol), log_(log), positions_(positions) {}

  Type type_of(const Expr& expr, Frame& frame);
  void expect(const Expr& expr, Frame& frame, Type::Kind kind);
  Type element_of(const Expr& set, Frame& frame);
  Type variable_type(int index);
  Type index_type(int variable);
  void check(const Block& block, Frame& frame);
  Type hole_type(const Hole& hole, const std::vector<ExprPtr>& arguments, Frame& frame);

  // The facts of the network that the expressions typed so far read.
  const Reads& reads() const { return reads_; }
  // After an error the types may never settle, so that pass is the last.
  bool another_pass() { return summaries_.another_pass() && !has_failed_; }

  // Reports it, and returns the open type, which causes no further error.
  Type mismatch(const Span& span, const std::string& wanted, const Type& found);

 private:
  template <typename Compute>
  Type instantiate(const Named& callee, const std::vector<ExprPtr>& arguments, const Span& call,
                   Frame& frame, Compute compute);
  std::vector<Type> types_of(const std::vector<ExprPtr>& expressions, Frame& frame);
  Type member_of(const Expr& collection, Frame& frame);  // of a set or a list
  Type infer(const Expr& expr, Frame& frame);
  Type declared(const TypeExpr& type, Frame& frame);
  void check_action_arguments(const Expr& expr, Frame& frame);
  Type call_type(const Expr& expr, Frame& frame);
  Type variable(const Expr& expr, Frame& frame);
  Type comparison(const Expr& expr, Frame& frame);
  Type arithmetic(const Expr& expr, Frame& frame);
  Type collection(const Expr& expr, Frame& frame);
  Type item_type(const Expr& expr, Frame& frame);
  Type find_field(const Expr& expr, Frame& frame);
  Type field_type(const Expr& expr, Frame& frame);
  Type with_default(const Type& type, const Expr& expr, std::size_t operand, Frame& frame);
  Type sorted_type(const Expr& expr, Frame& frame);
  Type walked(const Expr& collection, Frame& frame);  // it is a list, or else must be a set
  Type quantifier(const Expr& expr, Frame& frame, bool keeps_order = true);
  Type graph_type(const Expr& expr, Frame& frame);
  Type ordered(Type type, const Span& span);
  Type agree(const Type& wanted, const Type& found, const Span& span);
  Type refuse(const Error& error);

  const Protocol& protocol_;
  ErrorLog& log_;
  FieldPositions* positions_;
  bool has_failed_ = false;
  Summaries<std::pair<const void*, Frame>, Type> summaries_;
  WalkLimit limit_;
  Reads reads_;
};

}  // namespace settle
