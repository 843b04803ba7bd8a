#include "core/language/parser/outline.h"

#include <algorithm>
#include <span>

#include "core/language/parser/cursor.h"
#include "core/language/parser/lexer.h"

namespace settle {
namespace {

using Lexemes = std::span<const Lexeme>;

std::vector<Lexeme> lexemes_of(const std::shared_ptr<const Source>& source) {
  const std::string_view text = source->text;
  std::vector<Lexeme> lexemes;
  const Tokens tokens = tokenize(source, true);
  for (const Token& token : tokens.all) {
    if (token.begin == token.end) continue;
    const std::string_view before = text.substr(0, token.begin);
    const bool starts_line =
        lexemes.empty() ||
        before.find_first_of("\r\n", lexemes.back().end()) != std::string_view::npos;
    lexemes.push_back({text.substr(token.begin, token.end - token.begin), token.begin,
                       token.kind == Token::Kind::word, starts_line});
  }
  return lexemes;
}

bool is_keyword(const Lexeme& lexeme) {
  return std::ranges::count(Cursor::declaration_words(), lexeme.text) > 0;
}

bool starts_declaration(Lexemes lexemes, std::size_t at) {
  const Lexeme& word = lexemes[at];
  if (!word.is_word || !is_keyword(word)) return false;
  const bool continues =
      at > 0 && is_one_of(lexemes[at - 1].text, {".", "compose", "by", "globally", "from", "and",
                                                 "or", "not", "implies"});
  if (continues && !word.starts_line) return false;
  const Lexeme next = at + 1 < lexemes.size() ? lexemes[at + 1] : Lexeme{.starts_line = true};
  if (is_one_of(word.text, {"initial", "legitimate"})) return is_one_of(next.text, {":", "almost"});
  if (next.starts_line) return word.starts_line;
  if (word.text == "require" || next.text.starts_with('"')) return true;
  if (next.text == "(")
    return is_one_of(word.text, {"action", "environment", "interaction", "recursive"});
  // These five are common names too.
  if (is_one_of(word.text, {"faults", "channel", "interaction", "lemma", "hole"}) &&
      !word.starts_line)
    return at + 2 < lexemes.size() && is_one_of(lexemes[at + 2].text, {":", "("});
  return next.is_word && !is_infix(next.text);
}

// What follows the parentheses that the lexemes begin with, if they do.
Lexemes after_parentheses(Lexemes lexemes) {
  if (lexemes.empty() || lexemes[0].text != "(") return lexemes;
  int depth = 0;
  for (std::size_t i = 0; i < lexemes.size() && !lexemes[i].starts_line; ++i) {
    if ((depth += nesting_of(lexemes[i])) == 0) return lexemes.subspan(i + 1);
  }
  return lexemes;
}

// Reads the keywords that the lexemes begin with, and gives what follows them.
Lexemes read_keywords(Lexemes lexemes, OutlineEntry& entry) {
  while (true) {
    entry.keyword = lexemes[0].text;
    entry.is_global |= entry.keyword == "global";
    entry.is_private |= entry.keyword == "private";
    lexemes = lexemes.subspan(1);
    if (entry.keyword == "recursive") lexemes = after_parentheses(lexemes);
    const bool goes_on =
        is_one_of(entry.keyword, {"override", "private", "global", "ghost", "fair", "recursive"});
    if (!goes_on || lexemes.empty() || !is_keyword(lexemes[0])) return lexemes;
  }
}

// `rest` follows the keyword.
std::vector<Lexeme> declared_names(std::string_view keyword, Lexemes rest) {
  if (is_one_of(keyword,
                {"topology", "daemon", "faults", "require", "initial", "legitimate", "compose"}))
    return {};
  std::vector<Lexeme> names;
  for (rest = after_parentheses(rest); !rest.empty(); rest = rest.subspan(1)) {
    if (!rest[0].is_word && keyword != "import") break;
    names.push_back(rest[0]);
    rest = after_parentheses(rest.subspan(1));
    if (rest.empty() || !(rest[0].text == "," || (rest[0].text == "{" && keyword == "enum"))) break;
  }
  return names;
}

}  // namespace

int nesting_of(const Lexeme& lexeme) {
  return is_one_of(lexeme.text, {"(", "[", "{"})   ? 1
         : is_one_of(lexeme.text, {")", "]", "}"}) ? -1
                                                   : 0;
}

std::vector<OutlineEntry> outline_of(const std::shared_ptr<const Source>& source) {
  const std::vector<Lexeme> all = lexemes_of(source);
  std::vector<OutlineEntry> outline;
  for (std::size_t first = 0, last = 0; first < all.size(); first = last) {
    OutlineEntry& entry = outline.emplace_back();
    const bool declares = starts_declaration(all, first);
    const std::size_t body =
        declares ? all.size() - read_keywords(Lexemes(all).subspan(first), entry).size() : first;
    for (last = body; last < all.size() && !starts_declaration(all, last);) ++last;
    const Lexemes own = Lexemes(all).subspan(first, last - first);
    entry.lexemes.assign(own.begin(), own.end());
    if (declares) entry.names = declared_names(entry.keyword, own.subspan(body - first));
    if (entry.keyword == "legitimate") entry.names = {all[body - 1]};
  }
  return outline;
}

const OutlineEntry* entry_at(const std::vector<OutlineEntry>& outline, std::size_t offset) {
  const auto after = std::ranges::upper_bound(outline, offset, {}, &OutlineEntry::begin);
  return after == outline.begin() ? nullptr : &after[-1];
}

}  // namespace settle
