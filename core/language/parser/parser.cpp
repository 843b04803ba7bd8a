#include "core/language/parser/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/language/limits.h"

namespace settle {
namespace {

// Every node that the parser makes records its height. Freeing a tree is recursive, so a tree that
// is too tall must be refused before it is built.
struct MeasuredExpr : Expr {
  int height = 1;
};

}  // namespace

std::optional<int> find_local(const Locals& locals, std::string_view name) {
  for (const Local* local = locals.get(); local != nullptr; local = local->outer.get()) {
    if (local->name == name) return local->position;
  }
  return std::nullopt;
}

Parser::Level::Level(Parser& parser) : parser_(parser), locals_(parser.locals_) {
  if (++parser_.nesting_ > language_limits::nesting) {
    throw Error(fmt::format("this is nested deeper than the limit of {}", language_limits::nesting),
                parser_.in_.here(), "give some of its parts a name with 'def' or 'statement'");
  }
}

Parser::Level::~Level() {
  --parser_.nesting_;
  parser_.locals_ = std::move(locals_);
}

Parser::Node Parser::node(ExprKind kind, std::size_t first, std::vector<ExprPtr> operands,
                          int index, std::int64_t number) {
  auto made = std::make_shared<MeasuredExpr>(
      MeasuredExpr{{kind, in_.since(first), std::move(operands), index, number}});
  for (const ExprPtr& operand : made->operands) {
    made->height = std::max(made->height, static_cast<const MeasuredExpr&>(*operand).height + 1);
  }
  if (made->height > language_limits::height) {
    throw Error(fmt::format("this expression chains more than the limit of {} operators",
                            language_limits::height),
                in_.since(in_.position() - 1), "use a quantifier or a set, or add parentheses");
  }
  // Shorthands such as `forall p, q in S` read their text more than once.
  if (++nodes_ > language_limits::terms) {
    throw Error(
        fmt::format(
            "the file has more terms than the limit of {} once its shorthands are written out",
            language_limits::terms),
        made->span);
  }
  return made;
}

Parser::Node Parser::reference(Reference::Use use, const Named& name, std::size_t first,
                               std::vector<ExprPtr> operands) {
  Node made = node(ExprKind::call, first, std::move(operands));
  references_.push_back({name, use, made, nullptr, locals_});
  return made;
}

// Only the linker knows whether `base` is an array, a list or V, so its reference gets the item.
Parser::Node Parser::subscript(const Node& base, std::size_t first, ExprPtr position,
                               ExprPtr otherwise) {
  std::vector<ExprPtr> operands{base, std::move(position)};
  if (otherwise) operands.push_back(std::move(otherwise));
  Node item = node(ExprKind::item, first, std::move(operands));
  if (base->kind == ExprKind::call) {
    std::find_if(references_.rbegin(), references_.rend(), [&](const Reference& candidate) {
      return candidate.node == base;
    })->indexed = item;
  }
  return item;
}

void Parser::bind(const std::string& name) {
  if (frame_size() == language_limits::locals) {
    throw Error(
        fmt::format("more local names are in scope than the limit of {}", language_limits::locals),
        in_.since(in_.position() - 1));
  }
  locals_ = std::make_shared<const Local>(Local{name, frame_size(), locals_});
}

// A word such as `not` or `always` is a keyword where an operand follows it. If the user has also
// made it a name, the name wins wherever the text can be read that way.
bool Parser::at_prefix(std::string_view keyword) const {
  if (!in_.at(keyword)) return false;
  if (in_.at(Token::Kind::symbol)) return true;
  if (!in_.at_operand(1)) return false;
  const bool local = find_local(locals_, keyword).has_value();
  if ((local || in_.callable(keyword)) && (in_.at("(", 1) || in_.at("[", 1) || in_.at("-", 1))) {
    return false;
  }
  return !((local || in_.declares(keyword)) && in_.at_declaration(1));
}

bool Parser::accept_prefix(std::string_view keyword) {
  return at_prefix(keyword) && in_.accept(keyword);
}

ParsedExpression Parser::lone_expression(std::string_view what, bool binds_p) {
  if (binds_p) bind("p");
  ExprPtr expr = expression();
  if (!in_.at(Token::Kind::end)) in_.expected(fmt::format("the end of the {}", what));
  return {std::move(expr), std::move(references_)};
}

ParsedFile parse_file(const Source& source, ErrorLog& log, bool has_header) {
  return Parser(source, log).file(has_header);
}

ParsedExpression parse_expression(const Source& source, std::string_view what, bool binds_p) {
  ErrorLog log;
  return Parser(source, log).lone_expression(what, binds_p);
}

}  // namespace settle
