#include "core/language/parser/cursor.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/base/suggest.h"
#include "core/language/build.h"
#include "core/language/limits.h"

namespace settle {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::count(choices, text) > 0;
}

bool is_infix(std::string_view word) {
  return is_one_of(
      word, {"and", "or", "implies", "in", "mod", "then", "else", "leadsto", "unless", "within"});
}

Cursor::Cursor(const Source& source, bool goes_on)
    : source_(std::make_shared<const Source>(source)) {
  if (source.text.size() > language_limits::file_bytes) {
    throw Error(fmt::format("{} is larger than the limit of {} MiB for a protocol file",
                            source.name, language_limits::file_bytes >> 20));
  }
  Tokens tokens = tokenize(source_, goes_on);
  tokens_ = std::move(tokens.all);
  lexical_errors_ = std::move(tokens.errors);
  collect_names();
}

void Cursor::collect_names() {
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    if (!at_declaration(i)) continue;
    if (at("def", i) || at("param", i) || at("statement", i) || at("hole", i))
      callables_.insert(peek(i + 1).text);
    if (at("global", i)) callables_.insert(peek(at("ghost", i + 1) ? i + 3 : i + 2).text);
    if (at("enum", i) && at("{", i + 2)) {
      for (const std::size_t close = peek(i + 2).partner; i < close; ++i) {
        if (at(Token::Kind::word, i + 1)) constants_.insert(peek(i + 1).text);
      }
    }
  }
}

const std::vector<std::string>& Cursor::declaration_words() {
  static const std::vector<std::string> words{
      "action",  "environment", "fair",       "var",     "const",    "global",   "ghost",
      "def",     "recursive",   "statement",  "param",   "enum",     "property", "query",
      "measure", "initial",     "legitimate", "require", "topology", "daemon",   "import",
      "needs",   "compose",     "override",   "private", "protocol", "module",   "faults",
      "channel", "interaction", "lemma",      "hole"};
  return words;
}

const Token& Cursor::peek(std::size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& Cursor::advance() {
  const Token& token = peek();
  if (token.kind != Token::Kind::end) ++position_;
  return token;
}

bool Cursor::at(std::string_view text, std::size_t ahead) const {
  return !at(Token::Kind::text, ahead) && peek(ahead).text == text;
}

bool Cursor::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Cursor::expect(std::string_view text, std::string hint) {
  if (!accept(text)) expected(fmt::format("'{}'", text), {std::string(text)}, std::move(hint));
}

Named Cursor::expect_name(std::string_view what) {
  if (!at(Token::Kind::word)) expected(what);
  const Span span = here();
  return {advance().text, span};
}

std::vector<Named> Cursor::expect_names(std::string_view what) {
  std::vector<Named> names{expect_name(what)};
  while (accept(",")) names.push_back(expect_name(what));
  return names;
}

const Error* Cursor::lexical_error(std::size_t first, std::size_t last) const {
  std::int64_t earliest = std::ssize(lexical_errors_);
  for (std::size_t i = first; i < std::min(last, tokens_.size()); ++i) {
    if (tokens_[i].kind == Token::Kind::invalid) earliest = std::min(earliest, tokens_[i].number);
  }
  return earliest < std::ssize(lexical_errors_) ? &lexical_errors_[earliest] : nullptr;
}

bool Cursor::at_line_start() const {
  return position_ == 0 ||
         source_->text.find_first_of("\r\n", tokens_[position_ - 1].end) < peek().begin;
}

bool Cursor::at_new_name(std::size_t ahead) const {
  return at(Token::Kind::word, ahead) && !is_infix(peek(ahead).text) &&
         !is_one_of(peek(ahead).text, {"initial", "legitimate", "require"});
}

// These five words are common names, so each is a keyword only where no name could stand.
bool Cursor::at_contextual_keyword(std::size_t ahead) const {
  if (at("channel", ahead) || at("lemma", ahead))
    return at_new_name(ahead + 1) && at(":", ahead + 2);
  if (at("hole", ahead) && at_new_name(ahead + 1) && at(":", ahead + 2)) return true;
  if (at("faults", ahead)) {
    if (at("byzantine", ahead + 1) && at("broadcast", ahead + 3)) return true;
    return at("none", ahead + 1) || (at_new_name(ahead + 1) && at(":", ahead + 2));
  }
  const std::size_t name = at("(", ahead + 1) ? past_bracket(ahead + 1) : ahead + 1;
  return at_new_name(name) && at("(", name + 1) && at(":", past_bracket(name + 1));
}

bool Cursor::at_declaration(std::size_t ahead) const {
  if (!at(Token::Kind::word, ahead)) return false;
  const std::string& word = peek(ahead).text;
  if (std::ranges::count(declaration_words(), word) == 0) return false;
  if (is_one_of(word, {"faults", "channel", "interaction", "lemma", "hole"}))
    return at_contextual_keyword(ahead);
  if (word == "initial") return at(":", ahead + 1);
  if (word == "legitimate") return at(":", ahead + 1) || at("almost", ahead + 1);
  if (at(Token::Kind::word, ahead + 1)) return !is_infix(peek(ahead + 1).text);
  if (word == "import") return at(Token::Kind::text, ahead + 1);
  if (word == "require") return at_operand(ahead + 1);
  if (!at("(", ahead + 1)) return false;
  const std::size_t after = past_bracket(ahead + 1);
  if (word == "recursive") return at("def", after);
  if (word != "action" && word != "environment") return false;
  return at(":", after + 1) ||
         (at_new_name(after) && at("(", after + 1) && at(":", past_bracket(after + 1)));
}

bool Cursor::at_operand(std::size_t ahead) const {
  const Token& token = peek(ahead);
  if (token.kind == Token::Kind::word) return !is_infix(token.text) || declares(token.text);
  if (token.kind == Token::Kind::integer || token.kind == Token::Kind::decimal) return true;
  if (token.kind != Token::Kind::symbol) return false;
  return is_one_of(token.text, {"(", "[", "{", "-", "not", "forall", "exists", "none", "{}"});
}

std::optional<std::size_t> Cursor::find_inside(std::string_view text, std::size_t ahead) const {
  const std::size_t close = peek(ahead).partner;
  for (std::size_t i = position_ + ahead + 1; i < close; i = std::max(i, tokens_[i].partner) + 1) {
    if (at(text, i - position_)) return i - position_;
  }
  return std::nullopt;
}

Span Cursor::here() const { return {source_, peek().begin, peek().end}; }

Span Cursor::since(std::size_t first) const {
  return {source_, tokens_[first].begin, tokens_[std::max(position_, first + 1) - 1].end};
}

std::string Cursor::usual_slip() const {
  if (at("=")) return "write '==' to compare, and ':=' to assign";
  const std::string before = position_ > 0 ? tokens_[position_ - 1].text : "";
  if (is_one_of(before, {"always", "possibly", "eventually"}) || at("leadsto") || at("unless")) {
    return "a claim has one form; only (always P) and (possibly P), in parentheses, can be nested";
  }
  if (before == "any" || before == "random") {
    return fmt::format("'{}' comes right after ':=' or 'let NAME ='", before);
  }
  if (at("then")) return "an action is GUARD -> STATEMENTS, and a branch is if C { STATEMENTS }";
  if (at("iff")) return "write (A) == (B)";
  if (at("{") && is_one_of(before, {"min", "max"})) return fmt::format("write {}({{...}})", before);
  if (at(":") && at(Token::Kind::word, 1) && at("in", 2)) return "write {E for x in S}";
  for (std::size_t i = 0; at(":") && i + 2 < position_; ++i) {
    if (is_one_of(tokens_[i].text, {"argmin", "argmax"}) && tokens_[i + 1].partner > position_) {
      return fmt::format("write {}({{(E, q) for q in S}})[1]", tokens_[i].text.substr(3));
    }
  }
  if (at(Token::Kind::word) && at("in", 1)) return did_you_mean(before, {"forall", "exists"});
  if (at("->")) return "'->' ends the guard of an action; an implication is 'implies'";
  if (!at(Token::Kind::word) || at_declaration() || is_infix(peek().text)) return {};
  return did_you_mean(peek().text, {"and", "or", "implies", "mod", "in", "leadsto", "unless",
                                    "within", "explain", "where"});
}

void Cursor::expected(std::string_view what, const std::vector<std::string>& words,
                      std::string hint) const {
  if (hint.empty() && at(Token::Kind::word)) hint = did_you_mean(peek().text, words);
  if (hint.empty()) hint = usual_slip();
  const std::string found = at(Token::Kind::end)    ? "the end of the text"
                            : at(Token::Kind::text) ? "a string"
                                                    : fmt::format("'{}'", text_of(here()));
  throw Error(fmt::format("expected {}, found {}", what, found), here(), hint);
}

}  // namespace settle
