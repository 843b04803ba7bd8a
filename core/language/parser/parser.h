// A recursive-descent parser. Its parts are in expressions.cpp, statements.cpp, claims.cpp,
// declarations.cpp, communication.cpp and recovery.cpp, and what they share is in parser.cpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/language/parser/cursor.h"
#include "core/language/parser/outline.h"
#include "core/language/parser/parsed.h"

namespace settle {

// Of the operators, from the loosest up.
namespace binding {
enum : int { implication, disjunction, conjunction, comparison, interval, sum, product, exponent };
}

class Parser {
 public:
  Parser(const Source& source, ErrorLog& log) : in_(source, log.collects()), log_(log) {}

  ParsedFile file(bool has_header);
  ParsedExpression lone_expression(std::string_view what, bool binds_p);

 private:
  using Node = std::shared_ptr<Expr>;

  // While it lives the parser is one level deeper. It then drops the locals bound meanwhile.
  class Level {
   public:
    explicit Level(Parser& parser);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

   private:
    Parser& parser_;
    Locals locals_;
  };

  // Where a declaration starts, and how many the file had by then.
  struct Start {
    std::size_t token = 0;
    std::size_t declarations = 0;
  };

  // parser.cpp
  Node node(ExprKind kind, std::size_t first, std::vector<ExprPtr> operands = {}, int index = 0,
            std::int64_t number = 0);
  Node local(int position, std::size_t first) { return node(ExprKind::local, first, {}, position); }
  Node reference(Reference::Use use, const Named& name, std::size_t first,
                 std::vector<ExprPtr> operands = {});
  Node subscript(const Node& base, std::size_t first, ExprPtr position, ExprPtr otherwise = {});
  void bind(const std::string& name);
  int frame_size() const { return locals_ ? locals_->position + 1 : 0; }
  bool at_prefix(std::string_view keyword) const;
  bool accept_prefix(std::string_view keyword);

  // expressions.cpp
  Node expression(int loosest = 0);
  Node unary();
  Node postfix();
  Node primary();
  Node name_or_call();
  Node least_or_greatest(const Named& name, std::size_t first);
  Node parenthesized();
  bool at_label(std::size_t ahead = 0) const;
  std::vector<std::string> tuple_items(const std::function<void()>& item);
  Node collection();
  Node quantified(ExprKind kind, std::size_t first);
  std::vector<ExprPtr> expression_list(std::string_view close);
  std::vector<Binder> binders();

  // statements.cpp
  Block statements();
  Block braced_block();
  bool at_statement() const;
  bool accept_statement_word(std::string_view keyword);
  void statement(Block& block);
  void picked_value(Statement& into);
  void branches(Statement& into);
  void assignment_or_call(Statement& into);

  // claims.cpp
  Claim claim(Declaration& into);
  Measure measure();
  void extreme_value(Measure& into);
  void counted_moves(Measure& into);
  void probability(Measure& into);
  void messages(Measure& into);
  Scope scope();
  Scope prefixes(int forall_count);
  void form(Claim& into);
  Unit unit();
  Explanation explanation();

  // declarations.cpp
  void header(ParsedFile& into);
  bool setting(ParsedFile& into);
  void import_module(ParsedFile& into);
  void composition(ParsedFile& into);
  Daemon daemon();
  void declaration(ParsedFile& into);
  void variables(const Declaration& marks, ParsedFile& into);
  void accept_merges(Variable& variable);
  FirstValue first_value(const Variable& variable);
  TypeExpr type();
  Enum enumeration(Declaration& into);
  Definition definition();
  Definition hole();
  Action action(Declaration& into);
  int parameters();

  // communication.cpp
  Variable channel();
  Node neighbors_of_p(std::size_t first);
  Node channel_between(const Named& name, std::size_t first, ExprPtr sender, ExprPtr receiver);
  void interaction_ends(Action& into);
  std::optional<std::size_t> find_receive() const;
  void receive(Action& into, std::size_t ahead);
  int position_of_sender() const;
  bool at_send() const;
  void send(Statement& into);
  Node full(std::size_t first);

  // recovery.cpp
  // Logs the error of the declaration at `start`, leaves that out, and moves on to the next.
  void recover(const Error& error, Start start, Start previous, ParsedFile& file);

  Cursor in_;
  ErrorLog& log_;
  std::vector<OutlineEntry> outline_;  // made at the first error
  Locals locals_;
  std::vector<Reference> references_;  // of the current declaration
  int nesting_ = 0;
  std::int64_t nodes_ = 0;
};

}  // namespace settle
