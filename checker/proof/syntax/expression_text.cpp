#include "checker/proof/syntax/expression_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "checker/proof/syntax/parts.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/language/precedence.h"

namespace settle::logic {
namespace {

using precedence::Level;
using enum precedence::Level;

const std::map<ExprKind, const char*> function_words{
    {ExprKind::absolute, "abs"},      {ExprKind::smaller, "min"},
    {ExprKind::larger, "max"},        {ExprKind::least, "min"},
    {ExprKind::greatest, "max"},      {ExprKind::size, "size"},
    {ExprKind::next, "next"},         {ExprKind::enabled, "enabled"},
    {ExprKind::moved, "moved"},       {ExprKind::count, "count"},
    {ExprKind::sum, "sum"},           {ExprKind::minimum, "min"},
    {ExprKind::maximum, "max"},       {ExprKind::none, "none"},
    {ExprKind::terminal, "terminal"}, {ExprKind::legitimate, "legitimate"},
    {ExprKind::round_down, "floor"},  {ExprKind::round_up, "ceil"},
    {ExprKind::sorted, "sorted"},     {ExprKind::reversed, "reversed"}};

// In the order of GraphFunction.
constexpr std::array graph_words{"n",        "m",        "V",      "V",        "index",
                                 "id",       "root",     "N",      "degree",   "max_degree",
                                 "diameter", "distance", "pred",   "succ",     "port",
                                 "at_port",  "weight",   "parent", "children", "height"};
static_assert(graph_words.size() == static_cast<std::size_t>(GraphFunction::height) + 1);

class Writer {
 public:
  Writer(const Protocol& protocol, std::vector<std::string> locals)
      : protocol_(protocol), locals_(std::move(locals)) {}

  std::string text(const Expr& expr, int least_level = quantifier) {
    const auto [words, level] = with_level(expr);
    return level < least_level ? "(" + words + ")" : words;
  }

 private:
  std::vector<std::string> operands(const Expr& expr) {
    std::vector<std::string> texts;
    for (const ExprPtr& operand : expr.operands) texts.push_back(text(*operand));
    return texts;
  }

  static std::string applied(const std::string& name, const std::vector<std::string>& arguments) {
    return arguments.empty() ? name : fmt::format("{}({})", name, joined(arguments));
  }

  std::pair<std::string, Level> binder(const Expr& expr) {
    const std::string name = fresh_name(locals_, expr.operands[0]->kind == ExprKind::range);
    const std::string head = name + " in " + text(*expr.operands[0], range);
    locals_.push_back(name);
    const std::string body = text(*expr.operands[1]);
    locals_.pop_back();
    if (expr.kind == ExprKind::forall || expr.kind == ExprKind::exists)
      return {
          fmt::format("{} {}: {}", expr.kind == ExprKind::forall ? "forall" : "exists", head, body),
          quantifier};
    if (expr.kind == ExprKind::filter) return {fmt::format("{{{}: {}}}", head, body), atom};
    if (expr.kind == ExprKind::image) return {fmt::format("{{{} for {}}}", body, head), atom};
    if (expr.kind == ExprKind::listing) return {fmt::format("[{} for {}]", body, head), atom};
    return {fmt::format("{}({}: {})", function_words.at(expr.kind), head, body), atom};
  }

  std::pair<std::string, Level> with_level(const Expr& expr) {
    if (is_binder(expr)) return binder(expr);
    if (const precedence::Infix* infix = precedence::infix_of(expr.kind)) {
      const std::string left = text(*expr.operands[0], infix->left());
      return {left + infix->word + text(*expr.operands[1], infix->right()), infix->level};
    }
    if (expr.kind == ExprKind::logical_not)
      return {"not " + text(*expr.operands[0], range), negation};
    if (expr.kind != ExprKind::conditional) return {atom_text(expr), atom};
    const std::vector<std::string> parts = operands(expr);
    return {fmt::format("if {} then {} else {}", parts[0], parts[1], parts[2]), quantifier};
  }

  std::string atom_text(const Expr& expr) {
    std::vector<std::string> parts = operands(expr);
    switch (expr.kind) {
      case ExprKind::integer:
        return std::to_string(expr.number);
      case ExprKind::decimal:
        return std::string(text_of(expr.span));
      case ExprKind::boolean:
        return expr.number != 0 ? "true" : "false";
      case ExprKind::enum_constant:
        return protocol_.enums[expr.index].constants[expr.number];
      case ExprKind::enum_set:
        return protocol_.enums[expr.index].name;
      case ExprKind::parameter:
        return protocol_.parameters[expr.index].name;
      case ExprKind::local:
        return locals_.at(expr.index);
      case ExprKind::call:
        return applied(protocol_.definitions[expr.index].name, parts);
      case ExprKind::field:
      case ExprKind::global: {
        const Variable& variable = protocol_.variables[expr.index];
        return (variable.global ? "" : text(*expr.operands[0], atom) + ".") + variable.name +
               (variable.indices ? "[" + parts.back() + "]" : "");
      }
      case ExprKind::negate:
        return "-" + text(*expr.operands[0], atom);
      case ExprKind::set:
        return "{" + joined(parts) + "}";
      case ExprKind::sequence:
        for (std::size_t i = 0; i < expr.names.size(); ++i)
          parts[i].insert(0, expr.names[i] + ": ");
        return "(" + joined(parts) + ")";
      case ExprKind::item:
        if (!expr.names.empty()) return text(*expr.operands[0], atom) + "." + expr.names[0];
        if (parts.size() > 2) parts[1] += " else " + parts[2];
        return text(*expr.operands[0], atom) + "[" + parts[1] + "]";
      case ExprKind::least:
      case ExprKind::greatest:
        parts = {joined(parts, " else ")};
        break;
      case ExprKind::graph:
        if (static_cast<GraphFunction>(expr.index) == GraphFunction::process_at)
          return "V[" + parts[0] + "]";
        return applied(graph_words.at(expr.index), parts);
      case ExprKind::enabled:
      case ExprKind::moved:
        if (expr.index != any_program_action) parts.push_back(protocol_.actions[expr.index].name);
        break;
      default:
        break;
    }
    const auto word = function_words.find(expr.kind);
    return word == function_words.end() ? "..." : applied(word->second, parts);
  }

  const Protocol& protocol_;
  std::vector<std::string> locals_;
};

}  // namespace

std::string expression_text(const Protocol& protocol, const Expr& expr,
                            std::vector<std::string> locals) {
  return Writer(protocol, std::move(locals)).text(expr);
}

std::string fresh_name(const std::vector<std::string>& taken, bool is_number) {
  for (std::string primes;; primes += "'") {
    for (const char letter : std::string(is_number ? "ijk" : "pqrstuvw")) {
      if (std::ranges::count(taken, letter + primes) == 0) return letter + primes;
    }
  }
}

}  // namespace settle::logic
