#include "core/language/source_words.h"

#include <algorithm>
#include <string_view>

#include "core/language/precedence.h"
#include "core/language/walk.h"

namespace settle {

std::span<const Token> SourceWords::tokens_of(const Span& span) {
  if (!span.source) return {};
  const auto [entry, is_new] = tokens_.try_emplace(span.source);
  if (is_new) entry->second = tokenize(span.source, /*goes_on=*/false).all;
  return entry->second;
}

std::span<const Token> SourceWords::tokens_from(const Span& span) {
  const std::span<const Token> all = tokens_of(span);
  return {std::ranges::lower_bound(all, span.begin, {}, &Token::begin), all.end()};
}

std::vector<std::string> SourceWords::arguments_of(const Named& declared) {
  const std::span<const Token> tokens = tokens_from(declared.span);
  std::vector<std::string> names;
  if (tokens.size() < 2 || tokens[1].text != "(") return names;
  for (std::size_t i = 2; tokens[i].text != ")"; ++i) {
    if (tokens[i].kind == Token::Kind::word) names.push_back(tokens[i].text);
  }
  return names;
}

std::string SourceWords::second_word(const Span& span) { return tokens_from(span)[1].text; }

std::string SourceWords::local_of(const Expr& quantifier) {
  const Expr& set = *quantifier.operands[0];
  if (set.kind == ExprKind::deliverable) return second_word(set.span);
  if (has_own_condition(quantifier)) return local_of(set);

  const std::span<const Token> all = tokens_of(set.span);
  std::span<const Token> before = all.first(all.size() - tokens_from(set.span).size());
  while (!before.empty() && before.back().text == "(") before = before.first(before.size() - 1);
  if (before.empty() || before.back().text != "in") return "";
  // `forall p, q in V` is two quantifiers whose sets have the same place.
  std::size_t back = 2;
  for (const Expr* inner = quantifier.operands[1].get();
       is_quantifier(inner->kind) && inner->operands[0]->span.source == set.span.source &&
       inner->operands[0]->span.begin == set.span.begin;
       inner = inner->operands[1].get())
    back += 2;
  return before[before.size() - back].text;
}

std::string SourceWords::fresh_name(const Span& near, const std::vector<std::string>& taken) {
  for (std::string primes;; primes += "'") {
    for (const char letter : std::string_view("qrsuw")) {
      std::string name = letter + primes;
      if (std::ranges::count(taken, name) +
              std::ranges::count(tokens_of(near), name, &Token::text) ==
          0)
        return name;
    }
  }
}

std::string SourceWords::one_line(const Expr& expr, int least_level) {
  std::string text;
  if (expr.kind == ExprKind::logical_and) {  // it may join several prefixes, and have no text
    text = one_line(*expr.operands[0], precedence::conjunction) + " and " +
           one_line(*expr.operands[1], precedence::conjunction);
  } else {
    std::uint32_t end = expr.span.begin;
    for (const Token& token : tokens_from(expr.span)) {
      if (token.begin >= expr.span.end) break;
      if (token.begin < end) continue;  // one sign, such as ∉, may be two tokens
      if (token.begin > end) text += ' ';
      text += expr.span.source->text.substr(token.begin, token.end - token.begin);
      end = token.end;
    }
  }
  return precedence::level_of(expr.kind) < least_level ? "(" + text + ")" : text;
}

}  // namespace settle
