// The statements of an action.
#include <algorithm>
#include <utility>

#include "core/base/suggest.h"
#include "core/language/build.h"
#include "core/language/parser/parser.h"

namespace settle {
namespace {

const std::vector<std::string>& statement_words() {
  static const std::vector<std::string> words{"let", "if", "for", "with", "skip"};
  return words;
}

}  // namespace

Block Parser::statements() {
  const Level level(*this);
  Block block;
  while (true) {
    statement(block);
    if (in_.accept(";")) {
      if (in_.at("}") || in_.at(Token::Kind::end) || in_.at_declaration()) return block;
    } else if (!at_statement()) {
      return block;
    } else if (block.empty() || block.back().target || block.back().kind == StatementKind::let) {
      in_.expected("';' between two statements");
    }
  }
}

Block Parser::braced_block() {
  if (in_.at("then")) in_.expected("'{'", {}, "a statement reads: if C { ... } else { ... }");
  in_.expect("{");
  Block block = in_.at("}") ? Block() : statements();
  if (!in_.accept("}")) in_.expected("';' or '}'", {"else"});
  return block;
}

bool Parser::at_statement() const {
  if (!in_.at(Token::Kind::word) || in_.at_declaration()) return false;
  if (at_send() || std::ranges::count(statement_words(), in_.peek().text) > 0) return true;
  if (in_.at("(", 1)) return did_you_mean(in_.peek().text, {"action", "environment"}).empty();
  return in_.at(".", 1) || in_.at(":=", 1) || in_.at("[", 1);
}

bool Parser::accept_statement_word(std::string_view keyword) {
  const bool is_name = in_.at(".", 1) || in_.at(":=", 1) ||
                       (in_.callable(keyword) && (in_.at("(", 1) || in_.at("[", 1)));
  return !is_name && in_.accept(keyword);
}

void Parser::statement(Block& block) {
  const std::size_t first = in_.position();
  Statement made;
  if (accept_statement_word("skip")) return;
  if (accept_statement_word("let")) {
    made.kind = StatementKind::let;
    const Named name = in_.expect_name("a name");
    if (!in_.accept(":=")) in_.expect("=");
    picked_value(made);
    bind(name.name);
  } else if (accept_statement_word("if")) {
    made.kind = StatementKind::branch;
    branches(made);
  } else if (accept_statement_word("with")) {
    made.kind = StatementKind::chance;
    in_.expect("probability");
    branches(made);
  } else if (accept_statement_word("for")) {
    const Level level(*this);
    made.kind = StatementKind::loop;
    const Named name = in_.expect_name("a name");
    in_.expect("in");
    made.value = expression();
    bind(name.name);
    made.body = braced_block();
  } else if (at_send()) {
    send(made);
  } else {
    assignment_or_call(made);
  }
  made.span = in_.since(first);
  block.push_back(std::move(made));
}

void Parser::picked_value(Statement& into) {
  // An imported constant named `any` can end a declaration.
  if (!in_.at_declaration(1) && (at_prefix("any") || at_prefix("random")))
    into.pick = in_.advance().text == "any" ? Pick::any : Pick::random;
  const std::size_t first = in_.position();
  const bool word_then_set = in_.at(Token::Kind::word) && in_.at_operand(1);
  into.value = expression();
  if (word_then_set && in_.position() == first + 1 && !in_.at_declaration() && !at_statement()) {
    const std::string hint = did_you_mean(text_of(into.value->span), {"any", "random"});
    if (!hint.empty()) throw Error("a value cannot follow this name", into.value->span, hint);
  }
}

void Parser::branches(Statement& into) {
  into.value = expression();
  into.body = braced_block();
  if (!in_.accept("else")) return;
  if (in_.at("if") || in_.at("with")) {
    const Level level(*this);
    statement(into.otherwise);
  } else {
    into.otherwise = braced_block();
  }
}

// A call keeps its node in `target` until the linker has found the procedure.
void Parser::assignment_or_call(Statement& into) {
  if ((!in_.at(Token::Kind::word) && !in_.at("(")) || in_.at_declaration()) {
    in_.expected("a statement", {}, "an action that changes nothing has the statement 'skip'");
  }
  if (in_.at(Token::Kind::word, 1) && !in_.at_declaration(1)) {
    std::vector<std::string> words = Cursor::declaration_words();
    words.insert(words.begin(), statement_words().begin(), statement_words().end());
    if (!closest_name(in_.peek().text, words).empty()) in_.expected("a statement", words);
  }
  const Node target = postfix();
  into.target = target;
  if (in_.accept(":=")) {
    into.kind = StatementKind::assign;
    picked_value(into);
    return;
  }
  const bool named =
      target->kind == ExprKind::call && references_.back().use != Reference::Use::field;
  if (!named || in_.at("=") || in_.at("==")) in_.expected("':='");
  into.kind = StatementKind::call;
  references_.back().use = Reference::Use::statement;
}

}  // namespace settle
